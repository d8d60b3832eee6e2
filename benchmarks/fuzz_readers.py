"""Feeds damaged and repetitive text to every reader, under the caps of an indexing worker.
Their facts must still fit the text, and their time grow no faster than it.

    python -m benchmarks.fuzz_readers [--rounds N] [--seed N] [--no-comment-blocks] [--format NAME]... [FOLDER...]

Samples come from the folders, by default from `fixtures` and `docs`. The exit status is 1 after any fault.
"""

import argparse
import random
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks.commented_texts import COMMENT_LINES, COMMENTED, Comment
from ctx_lsp.extract.code.brackets import with_brackets_closed
from ctx_lsp.extract.code.claims.collect import find_claims
from ctx_lsp.extract.code.parsing import parse
from ctx_lsp.extract.code.preparation import prepare
from ctx_lsp.extract.code.suites import holds_tests
from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import CODE_READER, FORMATS, describe_file
from ctx_lsp.indexing.worker_main import cpu_limit
from ctx_lsp.model.facts import Span
from ctx_lsp.model.limits import MAX_CPU_SECONDS_PER_FILE, MAX_WORKER_BYTES
from ctx_lsp.text.positions import unify_line_ends
from ctx_lsp.text.secrets import MASK, mask_private_dotenv, mask_secrets

FRAGMENTS = [
    *"\n\t \"'`\\#;:=,.-|&*!?$@%/<>()[]{}\f\0\u2028é超😀•a1",
    *["\n  ", "\n\n", "# ", "- ", ": ", "//", "/*", "*/", '"""', "'''", "\\\n", "---\n", "{{", "}}", "{%", "${", ":-"],
    *["<!--", "-->", "<a>", "</a>", "<a b=", "<![CDATA[", "&a ", "*a", "[a]\n", "[[a]]\n", "a = ", "a: ", "a {", "a.b"],
    *[
        '"a": ',
        "name",
        "value",
        "default",
        "Default: 3",
        "defaults to ",
        "默认为",
        "password",
        "token=",
        "://a:",
        "key ",
    ],
    *[
        "config A\n",
        "help\n",
        "menu\n",
        "ENV a",
        "FROM a AS b\n",
        "INSERT INTO a (key, value) VALUES (",
        "a,",
        "#a=1\n",
    ],
    *[
        "```\n",
        "| a ",
        ".. a:: ",
        ".TP\n",
        "====\n",
        "def a(",
        "if (",
        "#define A ",
        "error: ",
        "@param a ",
        "_API ",
        "CONF_INT(",
        "case 'a':",
        'env["A_B"]',
        "-----BEGIN PRIVATE KEY-----",
    ],
]
SAMPLE_LENGTH = 6000
REPEATED_LENGTH = 12_000
BLOCK_LENGTH = 40_000
GROWTH = 4
MAX_SLOWDOWN = 10
"""Text that is `GROWTH` times as long may take this many times as long. A quadratic scan takes 16 times."""
NOTICEABLE_SECONDS = 0.25


def faults(format: str, text: str) -> Iterator[str]:
    """What is wrong with how `text` is masked and read."""
    masked = mask_secrets(text, format)
    for result in (masked, mask_private_dotenv(text)) if format == "dotenv" else (masked,):
        if len(result) != len(text) or (result != text and not _only_masks(text, result)):
            yield "masking moved a line or a column"
    facts = extract(format, masked)
    yield from (problem for problem in facts.problems if "reader failed" in problem)
    lines = masked.split("\n")
    for region in facts.regions:
        if not 1 <= region.line <= region.name_line <= region.end_line <= len(lines):
            yield f"a region is outside the text: {region}"
    for claim in facts.claims:
        if not _fits(claim.name_span, lines) or (claim.value_span and not _fits(claim.value_span, lines)):
            yield f"a claim is outside the text: {claim}"


def _only_masks(text: str, masked: str) -> bool:
    return all(new == old or (new in (MASK, " ") and old != "\n") for old, new in zip(text, masked, strict=True))


def _fits(span: Span, lines: list[str]) -> bool:
    ends = (span[:2], span[2:])
    is_inside = all(1 <= line <= len(lines) and 1 <= column <= len(lines[line - 1]) + 1 for line, column in ends)
    return is_inside and ends[0] <= ends[1]


def damaged(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 8)):
        start = chance.randint(0, len(text))
        end = start + chance.choice((0, 0, 1, 5, 40, len(text)))
        moved = chance.randint(0, len(text))
        inserted = chance.choice(("", text[moved : moved + 60], *chance.choices(FRAGMENTS, k=4)))
        text = text[:start] + inserted + text[end:]
    return text


def scan(format: str, text: str) -> None:
    """Everything that the project wrote to read a format.

    A grammar stalls on repetitive garbage before our scanners see it, so for code they get the text without its tree.
    """
    describe_file(f"a.{FORMATS[format].suffixes.partition(' ')[0]}", text)
    masked = mask_secrets(text, format)
    if FORMATS[format].reader != CODE_READER:
        extract(format, masked)
        return
    source = masked.encode()
    for scanner in (prepare, with_brackets_closed, holds_tests):
        scanner(format, source)
    find_claims(replace(parse(format, ""), source=source, lines=masked.split("\n")), [])


def read_whole(format: str, text: str) -> None:
    for problem in extract(format, mask_secrets(text, format)).problems:
        if "reader failed" in problem or "parsing took" in problem:
            raise RuntimeError(problem)


class Repeated(NamedTuple):
    """A text of any length. Each `NUMBER` in a copy of `unit` becomes that copy's number."""

    format: str
    read: Callable[[str, str], None]
    head: str
    unit: str
    tail: str = ""
    length: int = REPEATED_LENGTH

    def __str__(self) -> str:
        return f"{self.head!r} + {self.unit!r} * n + {self.tail!r}"

    def seconds(self, times: int) -> float:
        copies = range(times * self.length // len(self.unit))
        text = self.head + "".join(self.unit.replace("NUMBER", str(number)) for number in copies) + self.tail
        started = time.process_time()
        self.read(self.format, text)
        return time.process_time() - started


def garbage(format: str, chance: random.Random) -> Repeated:
    """Bare, or in a comment above something that it could describe."""
    head, unit = ("".join(chance.choices(FRAGMENTS, k=chance.randint(low, 3))) for low in (0, 1))
    if format not in COMMENTED or chance.random() < 0.5:
        return Repeated(format, scan, head, unit)
    before, (opener, mark, closer), after = chance.choice(list(_comment_places(format)))
    head, unit = (part.replace("\0", "").replace("\\", "").replace("\n", f"\n{mark}") for part in (head, unit))
    if not unit or (closer.strip() and closer.strip()[:2] in head + unit * 3):
        return garbage(format, chance)
    return Repeated(format, read_whole, f"{before}{opener}{mark}Defaults to 3. {head}", unit, f"\n{closer}{after}")


def comment_blocks(format: str) -> Iterator[Repeated]:
    for before, (opener, mark, closer), after in _comment_places(format):
        for line in COMMENT_LINES:
            yield Repeated(format, read_whole, before + opener, f"{mark}{line}\n", closer + after, BLOCK_LENGTH)


def _comment_places(format: str) -> Iterator[tuple[str, Comment, str]]:
    comments, *texts = COMMENTED.get(format, ((),))
    for text, comment in product(texts, comments):
        before, _, after = text.partition("HERE")
        yield before, comment, after


def runaway(text: Repeated) -> list[str]:
    """Compares the time for the text with the time for `GROWTH` times as much."""
    long = text.seconds(GROWTH)
    if long > NOTICEABLE_SECONDS and min(long, text.seconds(GROWTH)) > MAX_SLOWDOWN * text.seconds(1):
        return [f"time grows faster than the text ({long:.1f} s)"]
    return []


def read_once(text: Repeated) -> list[str]:
    """Leaves the verdict to the caps."""
    text.seconds(GROWTH)
    return []


def misread(format: str, text: str) -> list[str]:
    return list(faults(format, text))


class Capped:
    """Runs checks in a process that ends when one passes the product's caps on CPU time or memory, or crashes."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def faults(self, check: Callable[..., list[str]], *arguments: object) -> list[str]:
        self._pool = self._pool or ProcessPoolExecutor(1, get_context("spawn"), _cap_memory)
        try:
            return self._pool.submit(_in_limited_time, check, *arguments).result()
        except BrokenProcessPool:
            self.close()
            return [f"crashed, or passed the cap of {MAX_CPU_SECONDS_PER_FILE} s"]
        except Exception as error:
            return [repr(error)]

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (MAX_WORKER_BYTES, MAX_WORKER_BYTES))


def _in_limited_time(check: Callable[..., list[str]], *arguments: object) -> list[str]:
    with cpu_limit():
        return check(*arguments)


def load_samples(folders: list[Path]) -> dict[str, list[str]]:
    samples = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            text = unify_line_ends(file.read(SAMPLE_LENGTH).decode("utf-8-sig", "replace"))
        if "\0" not in text:
            samples[describe_file(path.name, text).format].append(text)
    return samples


def main() -> int:
    repository = Path(__file__).resolve().parents[1]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, default=[repository / "fixtures", repository / "docs"])
    parser.add_argument("--rounds", type=int, default=2000, help="damaged texts for each format")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--comment-blocks", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--format", action="append", choices=FORMATS)
    options = parser.parse_args()
    samples = load_samples(options.folders)
    total = 0
    capped = Capped()
    for format in options.format or FORMATS:
        chance = random.Random(f"{options.seed} {format}")
        found: list[tuple[str, str]] = []
        for _ in range(options.rounds):
            soup = "".join(chance.choices(FRAGMENTS, k=chance.randint(1, 40)))
            text = (
                damaged(chance.choice(samples[format]), chance) if samples[format] and chance.random() < 0.7 else soup
            )
            found += [(fault, repr(text)) for fault in capped.faults(misread, format, text)]
        repetitive = [garbage(format, chance) for _ in range(options.rounds // 10)]
        repetitive += comment_blocks(format) if options.comment_blocks else ()
        found += [(fault, str(each)) for each in repetitive for fault in capped.faults(runaway, each)]
        print(
            f"{format}: {options.rounds} damaged and {len(repetitive)} repetitive texts, {len(found)} faults",
            flush=True,
        )
        for fault, shown in sorted(found, key=lambda each: len(each[1]))[:8]:
            print(f"  {fault}: {shown}", flush=True)
        total += len(found)
    capped.close()
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
