"""Feeds damaged and repetitive text to every reader, and checks that their facts still fit the text.

    python -m benchmarks.fuzz_readers [--rounds N] [--seed N] [--format NAME]... [FOLDER...]

Samples come from the folders, by default from `fixtures` and `docs`. The exit status is 1 after any fault.
"""

import argparse
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import CODE_READER, FORMATS, describe_file
from ctx_lsp.model.facts import Span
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
        "-----BEGIN PRIVATE KEY-----",
    ],
]
SAMPLE_LENGTH = 6000
REPEATED_LENGTH = 12_000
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


def runaway(format: str, head: str, unit: str) -> str | None:
    """Compares the time for `unit` repeated with the time for `GROWTH` times as much."""

    def seconds(length: int) -> float:
        started = time.process_time()
        extract(format, mask_secrets(head + unit * (length // len(unit)), format))
        return time.process_time() - started

    long = seconds(REPEATED_LENGTH * GROWTH)
    if long > NOTICEABLE_SECONDS and min(long, seconds(REPEATED_LENGTH * GROWTH)) > MAX_SLOWDOWN * seconds(
        REPEATED_LENGTH
    ):
        return f"time grows faster than the text ({long:.1f} s)"
    return None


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
    parser.add_argument("--format", action="append", choices=FORMATS)
    options = parser.parse_args()
    samples = load_samples(options.folders)
    total = 0
    for format in options.format or FORMATS:
        chance = random.Random(f"{options.seed} {format}")
        found: list[tuple[str, str]] = []
        for _ in range(options.rounds):
            soup = "".join(chance.choices(FRAGMENTS, k=chance.randint(1, 40)))
            text = (
                damaged(chance.choice(samples[format]), chance) if samples[format] and chance.random() < 0.7 else soup
            )
            found += [(fault, repr(text)) for fault in faults(format, text)]
        # A grammar's recovery from errors is slower than linear and can crash; a worker's limits contain that.
        repetitive = 0 if FORMATS[format].reader == CODE_READER else options.rounds // 10
        for _ in range(repetitive):
            head, unit = ("".join(chance.choices(FRAGMENTS, k=chance.randint(low, 3))) for low in (0, 1))
            if fault := runaway(format, head, unit):
                found.append((fault, f"{head!r} + {unit!r} * n"))
        print(f"{format}: {options.rounds} damaged and {repetitive} repetitive texts, {len(found)} faults")
        for fault, shown in sorted(found, key=lambda each: len(each[1]))[:8]:
            print(f"  {fault}: {shown}", flush=True)
        total += len(found)
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
