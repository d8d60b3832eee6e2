"""Completion in the real server, right after the keystroke that asks for it."""

import random
import time

from benchmarks.harness import p95, ratio
from ctx_lsp.workspace import Workspace
from tests.lsp.client import at

SAMPLES = 200
TYPED_LETTERS = (0, 1, 3, 6)
TYPING_SECONDS = 0.1
_PURPOSES = ("main", "defaults", "deployment")


def keys_to_type(root):
    """The paths and spans of keys, drawn with a seed: half of them in reads, half in files that set them."""
    draw, found = random.Random(3), {"read": [], "entry": []}
    with Workspace(root) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            for path in [file.path for file in snapshot.files() if file.purpose in _PURPOSES]:
                for form, spans in found.items():
                    if own := [claim.name_span for claim in snapshot.claims(path) if claim.form == form]:
                        spans.append((root / path, draw.choice(own)))
    return [key for keys in found.values() for key in draw.choices(keys, k=SAMPLES // 2 if keys else 0)]


def completions(editor, keys):
    """Each key is cut to its first letters. The seconds until the answer, and whether that offers anything."""
    for number, (path, (line, column, _, end)) in enumerate(keys):
        editor.open(path)
        time.sleep(TYPING_SECONDS)
        cursor = at(path, line - 1, min(column + TYPED_LETTERS[number % len(TYPED_LETTERS)], end) - 1)
        editor.change(path, "", {"start": cursor["position"], "end": {"line": line - 1, "character": end - 1}})
        began = time.perf_counter()
        answer = editor.request("textDocument/completion", cursor)
        yield time.perf_counter() - began, bool(answer)
        editor.close(path)


def completion(bench):
    keys = keys_to_type(bench.root)
    with bench.editor() as editor:
        answers = list(completions(editor, keys))
    offering = [seconds for seconds, offers in answers if offers]
    yield ratio("completion p95 after a keystroke / ripgrep", p95([each for each, _ in answers]), bench.ripgrep, 0.06)
    if offering:
        yield ratio(f"the same for the {len(offering)} that offer keys / ripgrep", p95(offering), bench.ripgrep, 0.06)
