import time
from contextlib import closing

from dotori.tasks import ScheduleRequest, TaskListRequest, TaskQueue
from dotori.tasks.retraining import Retrainer

HOUR = 3_600


def test_training_is_queued_once_an_interval_and_only_after_new_events(collection):
    collection.add([{"id": "a"}])
    retrainer = Retrainer(collection, start := time.time())
    with closing(TaskQueue(collection.folder)) as queue:

        def queued_after(hours, user=None):
            collection.track([{"user": user, "item": "a"}] if user else [])
            retrainer.step(start + hours * HOUR)
            return len(queue.latest(TaskListRequest(kind="train")))

        assert [queued_after(23), queued_after(25)] == [0, 0]
        assert [queued_after(26, "ann"), queued_after(50), queued_after(51, "bob")] == [0, 1, 1]
        assert [queued_after(75), queued_after(100)] == [2, 2]
        collection.configure({"learning": {"retrain_hours": 0}})
        assert queued_after(200, "cho") == 2
        collection.configure({"learning": {"retrain_hours": 1}})
        assert queued_after(201) == 3
        queue.schedule(ScheduleRequest(kind="train", every="7d"))
        assert queued_after(300, "dan") == 3
        assert queue.latest(TaskListRequest(kind="train"))[0].options == {"keep_rollbacks": True}
        assert queue.schedules()[0].options == {"keep_rollbacks": True}


def test_a_restarted_server_does_not_train_on_the_same_events_again(collection):
    collection.add([{"id": "a"}])
    collection.track([{"user": "ann", "item": "a"}])
    collection.train()
    Retrainer(collection, time.time()).step(time.time() + 25 * HOUR)
    with closing(TaskQueue(collection.folder)) as queue:
        assert queue.latest(TaskListRequest(kind="train")) == []
