"""The quick form of `benchmarks.fuzz_readers`. Nothing is timed: a scan that runs away meets a worker's caps."""

import random
import signal
from contextlib import closing

import pytest

from benchmarks.commented_texts import COMMENTED
from benchmarks.fuzz_readers import Capped, Repeated, comment_blocks, garbage, read_once, scan
from ctx_lsp.extract.formats import FORMATS


@pytest.fixture(scope="module")
def capped():
    with closing(Capped()) as capped:
        yield capped


def faults_of(capped, texts):
    return [(fault, str(text)) for text in texts for fault in capped.faults(read_once, text)]


@pytest.mark.parametrize("format", FORMATS)
def test_repetitive_garbage_is_scanned_within_the_caps(capped, format):
    chance = random.Random(format)
    assert faults_of(capped, [garbage(format, chance) for _ in range(3)]) == []


@pytest.mark.parametrize("format", COMMENTED)
def test_a_long_comment_about_defaults_is_read_within_the_caps(capped, format):
    blocks = [block for block in comment_blocks(format) if "defaults to" in block.unit]
    assert blocks and faults_of(capped, blocks) == []


def test_a_long_comment_under_an_attribute_is_read_within_the_caps(capped):
    (block,) = [each for each in comment_blocks("rust") if each.unit == "/// \n" and "#[arg" in each.head]
    assert faults_of(capped, [block._replace(length=3 * block.length)]) == []


@pytest.mark.parametrize("format", ["python", "c", "rust"])
def test_an_unclosed_string_of_escaped_quotes_is_scanned_within_the_caps(capped, format):
    assert faults_of(capped, [Repeated(format, scan, 'f("', "\\\"\\'", length=100_000)]) == []


def test_the_caps_stop_a_check_and_the_next_one_runs(capped):
    assert capped.faults(bytearray, 2**32) == ["MemoryError()"]
    assert "passed the cap" in capped.faults(signal.raise_signal, signal.SIGPROF)[0]
    assert capped.faults(list) == []
