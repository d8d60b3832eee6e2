import asyncio
import signal
import threading
import time

import pytest

from ctx_lsp.lsp import lanes as module
from ctx_lsp.lsp.lanes import Lanes


@pytest.fixture
def run():
    """Runs a scenario in another thread, while this one is the slow lane."""
    handler = signal.getsignal(signal.SIGUSR1)
    lanes, results = Lanes(), []

    def play(scenario):
        try:
            results.append(asyncio.run(scenario(lanes)))
        finally:
            lanes.stop()

    def run_scenario(scenario):
        threading.Thread(target=play, args=[scenario]).start()
        lanes.run_slow_jobs()
        return results[0]

    yield run_scenario
    signal.signal(signal.SIGUSR1, handler)


def test_the_slow_lane_stands_still_during_a_quick_job(run, monkeypatch):
    monkeypatch.setattr(module, "LONGEST_PAUSE", 60)
    steps, started, is_over = [0], threading.Event(), threading.Event()

    def spin():
        started.set()
        while not is_over.is_set():
            steps[0] += 1

    def steps_meanwhile():
        before = steps[0]
        time.sleep(0.05)
        return steps[0] - before

    async def scenario(lanes):
        slow = asyncio.ensure_future(lanes.slow(spin))
        await asyncio.to_thread(started.wait)
        seen = await lanes.quick(steps_meanwhile)
        is_over.set()
        await slow
        return seen

    assert run(scenario) <= 1


def test_a_quick_job_gets_a_lock_that_the_paused_job_holds(run):
    lock, is_held, is_wanted = threading.Lock(), threading.Event(), threading.Event()

    def hold():
        with lock:
            is_held.set()
            is_wanted.wait()

    def want():
        is_wanted.set()
        return lock.acquire(timeout=30)

    async def scenario(lanes):
        slow = asyncio.ensure_future(lanes.slow(hold))
        await asyncio.to_thread(is_held.wait)
        return (await asyncio.gather(lanes.quick(want), slow))[0]

    assert run(scenario) is True


def test_a_cancelled_job_never_runs(run):
    ran, may_go_on = [], threading.Event()

    async def scenario(lanes):
        jobs = [may_go_on.wait, lambda: ran.append("cancelled"), lambda: ran.append("kept")]
        tasks = [asyncio.ensure_future(lanes.slow(job)) for job in jobs]
        await asyncio.sleep(0)
        tasks[1].cancel()
        await asyncio.wait([tasks[1]])
        may_go_on.set()
        await tasks[2]
        return ran

    assert run(scenario) == ["kept"]
