import asyncio
import threading

import pytest

from dotori.server.turns import Turns


def test_slow_work_does_not_hold_up_what_comes_after_it():
    async def both():
        turns, released = Turns(), threading.Event()
        return await asyncio.gather(turns.run(lambda: released.wait(60)), turns.run(released.set))

    assert asyncio.run(both()) == [True, None]


def test_work_in_a_row_shares_one_thread_that_is_not_the_loops():
    async def threads():
        turns = Turns()
        return {await turns.run(threading.get_ident) for _ in range(20)}

    (thread,) = asyncio.run(threads())
    assert thread != threading.get_ident()


@pytest.mark.parametrize("seconds", [0, 0.05])
def test_an_error_reaches_the_caller(seconds):
    with pytest.raises(ZeroDivisionError):
        asyncio.run(Turns().run(lambda: 1 / threading.Event().wait(seconds)))
