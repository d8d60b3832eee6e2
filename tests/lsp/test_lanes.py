import asyncio
import threading
import time

import pytest

from ctx_lsp.lsp import features
from ctx_lsp.lsp import lanes as module
from ctx_lsp.lsp.lanes import Lanes
from ctx_lsp.lsp.requests.handlers import HANDLERS
from ctx_lsp.lsp.tasks import Restarts


@pytest.fixture
def lanes():
    lanes = Lanes()
    yield lanes
    lanes.stop()


class Spinner:
    """A job that goes from checkpoint to checkpoint until it is told to end."""

    def __init__(self):
        self.steps = self.runs = 0
        self.started, self.may_end, self.ended = threading.Event(), threading.Event(), threading.Event()

    def __call__(self, checkpoint):
        self.runs += 1
        self.started.set()
        try:
            while not self.may_end.is_set():
                checkpoint()
                self.steps += 1
        finally:
            self.ended.set()
        return self.runs


def test_the_slow_lane_stands_still_during_a_quick_job(lanes, monkeypatch):
    monkeypatch.setattr(module, "LONGEST_PAUSE", 60)
    spinner = Spinner()

    def steps_meanwhile(_):
        before = spinner.steps
        time.sleep(0.05)
        return spinner.steps - before

    async def scenario():
        slow = asyncio.ensure_future(lanes.slow(spinner))
        await asyncio.to_thread(spinner.started.wait)
        seen = await lanes.quick(steps_meanwhile)
        spinner.may_end.set()
        await slow
        return seen

    assert asyncio.run(scenario()) <= 1


@pytest.mark.parametrize("lane", ["quick", "slow"])
def test_cancelling_ends_a_running_job_and_drops_a_waiting_one(lanes, lane):
    running, waiting, run = Spinner(), Spinner(), getattr(lanes, lane)

    async def scenario():
        tasks = [asyncio.ensure_future(run(job)) for job in (running, waiting)]
        await asyncio.to_thread(running.started.wait)
        for task in reversed(tasks):
            task.cancel()
            await asyncio.wait([task])
            await asyncio.sleep(0)
        return await asyncio.wait_for(run(lambda _: "next"), 30)

    assert asyncio.run(scenario()) == "next"
    assert running.ended.is_set()
    assert waiting.runs == 0


def test_outdated_work_ends_and_starts_again(lanes):
    edits, stale = Restarts(), Spinner()
    jobs = iter([stale, lambda _: "fresh"])

    async def scenario():
        asking = asyncio.ensure_future(edits.repeat(lambda: edits.repeat(lambda: lanes.slow(next(jobs)))))
        await asyncio.to_thread(stale.started.wait)
        edits.outdate()
        return await asyncio.wait_for(asking, 30)

    assert asyncio.run(scenario()) == "fresh"
    assert stale.ended.is_set()


def test_work_that_is_cancelled_as_it_is_outdated_does_not_start_again(lanes):
    edits, spinner = Restarts(), Spinner()

    async def scenario():
        asking = asyncio.ensure_future(edits.repeat(lambda: lanes.slow(spinner)))
        await asyncio.to_thread(spinner.started.wait)
        edits.outdate()
        asking.cancel()
        await asyncio.wait([asking], timeout=30)
        return asking.cancelled()

    assert asyncio.run(scenario())
    assert spinner.runs == 1


def test_every_announced_request_has_a_handler():
    assert HANDLERS.keys() == {*features.LSP_REQUESTS, *features.OWN_REQUESTS}
