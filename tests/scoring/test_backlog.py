from copydesk.scoring.backlog import Backlog, Task


def tasks(name, weight, count=1):
    return [Task(str, (name,), weight) for _ in range(count)]


def test_an_article_passes_a_waiting_batch():
    backlog = Backlog()
    backlog.add(tasks("batch", 16_000, 100))
    backlog.pop()
    backlog.add(tasks("article", 4000))
    assert backlog.pop().arguments == ("article",)


def test_a_stream_of_articles_gets_half_the_work_beside_a_batch():
    backlog = Backlog()
    backlog.add(tasks("batch", 16_000, 100))
    backlog.add(tasks("article", 4000))
    done = {"batch": 0, "article": 0}
    for _ in range(200):
        task = backlog.pop()
        (name,) = task.arguments
        done[name] += task.weight
        if name == "article":
            backlog.add(tasks("article", 4000))
    assert done["batch"] == done["article"]


def test_abandoned_tasks_are_not_run():
    backlog = Backlog()
    first, second, third = waiting = tasks("batch", 1, 3)
    backlog.add(waiting)
    third.outcome.cancel()
    backlog.drop_abandoned()
    assert len(backlog) == 2
    first.outcome.cancel()
    assert (backlog.pop(), backlog.pop()) == (second, None)
