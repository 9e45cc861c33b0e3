"""The process of one task, as the runner holds it."""

import subprocess
import sys
import time
from pathlib import Path

from dotori.store.tasks import Task

NICENESS = 10
CANCEL_SECONDS = 3.0

# The priority drops before any import, since imports take a second and start threads.
_BE_NICE = "" if sys.platform == "win32" else f"import os; os.nice({NICENESS}); "
_PROGRAM = _BE_NICE + "from dotori.tasks.{} import main; main()"


class Child:
    """Its standard input is a lifeline: the pipe closes with this process, however that ends."""

    def __init__(self, folder: Path, task: Task, allow_private: bool, helps: bool = False) -> None:
        self.task = task
        self._kill_at: float | None = None
        network = "private" if allow_private or task.local else "public"
        program = _PROGRAM.format("helping" if helps else "worker")
        # A group of its own keeps Ctrl-C away. With a session of its own, Linux would give it
        # an equal share of the processor, whatever its niceness.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", program, folder, task.id, network],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            process_group=0,
        )

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def cancel(self) -> None:
        """Ask it to stop. Called again after its time is up, kill it."""
        if self._kill_at is None:
            self._kill_at = time.monotonic() + CANCEL_SECONDS
            self._process.terminate()
        elif time.monotonic() > self._kill_at:
            self._process.kill()

    def close(self) -> None:
        """End it at once. Every kind of task survives that."""
        with self._process:
            self._process.kill()
