import multiprocessing
import threading
import time

import pytest

from dacli.core.parallel import job_count, thread_map, thread_stream, use_jobs


@pytest.fixture(autouse=True)
def four_threads():
    with use_jobs(4):
        yield


def test_threads_keep_the_order():
    assert thread_map(lambda n: time.sleep((9 - n) / 1000) or n, range(10)) == list(range(10))


def test_the_first_items_error_is_raised_whichever_fails_first():
    def fail(n):
        time.sleep((9 - n) / 200)
        raise ValueError(n)

    with pytest.raises(ValueError, match="0"):
        thread_map(fail, range(10))


def meet(threads):
    """Every item waits for the others, so this ends only if all threads work at once."""
    barrier = threading.Barrier(threads, timeout=60)
    with use_jobs(threads):
        return thread_map(lambda _: (barrier.wait(), job_count()), range(threads))


@pytest.mark.parametrize("threads", [2, 5])
def test_all_threads_work_and_none_starts_more(threads):
    assert sorted(meet(threads)) == [(place, 1) for place in range(threads)]
    assert job_count() == 4


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    meet(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert len(pool.apply(meet, (2,))) == 2


def test_a_stream_that_is_dropped_leaves_no_work_running():
    started, finished = [], []

    def work(n):
        started.append(n)
        time.sleep(0.01)
        finished.append(n)

    stream = thread_stream(work, range(1000))
    next(stream)
    stream.close()
    assert sorted(started) == sorted(finished)
    assert len(started) < 20


def test_the_reader_of_a_stream_can_start_another():
    sums = [sum(thread_map(abs, range(n))) for n in thread_stream(abs, range(30))]
    assert sums == [n * (n - 1) // 2 for n in range(30)]
