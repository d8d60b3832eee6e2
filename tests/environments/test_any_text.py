"""Hover and `check` resolve files while they are typed, so no text may raise or hang."""

import os
import random
import re
import textwrap
from pathlib import Path

import pytest

from ctx_lsp.analysis.environments import places, queries

_WORKSPACE = re.compile(r'"""(\n +//- .*?)"""', re.DOTALL)
WORKSPACES = [
    textwrap.dedent(found).replace("\\t", "\t").replace("\\\\", "\\")
    for name in ("programs", "deployments", "builds", "processes")
    for found in _WORKSPACE.findall(Path(__file__).with_name(f"test_{name}.py").read_text("utf-8"))
]
PIECES = [
    *"\"'{}[]()$:=-#\\&*|!,.@\t\n",
    "{{",
    "}}",
    "${",
    "<%",
    "null",
    "- ",
    "[]",
    "{}",
    "•",
    "\U000f0001",
    "键",
    "1e999",
]
EDITS = 12 * int(os.environ.get("CTX_LSP_TEST_ROUNDS", "1"))


def edited(text, chance):
    lines, at = text.split("\n"), chance.randrange(len(text) + 1)
    line = chance.randrange(len(lines))
    return chance.choice(
        [
            text[:at],
            text[:at] + chance.choice(PIECES) + text[at:],
            text[:at] + text[at + chance.randint(1, 12) :],
            "\n".join(lines[:line] + lines[line + 1 :]),
            "\n".join(
                [
                    *lines[:line],
                    re.sub(r"(?<=[:=]).*", " " + chance.choice(["", "x", "[]", "{}", "[[1]]", "{a: b}"]), lines[line]),
                    *lines[line + 1 :],
                ]
            ),
        ]
    )


def everything(snapshot):
    names = [each.name for each in queries.all_environments(snapshot)]
    return names, list(queries.table_of(snapshot, names))


@pytest.mark.parametrize("number", range(len(WORKSPACES)))
def test_no_edit_raises_and_every_answer_has_a_real_line(project, number):
    workspace, chance = project.write(WORKSPACES[number]).workspace(), random.Random(number)
    paths = [path for path in re.findall(r"(?m)^//- (.+)", WORKSPACES[number]) if path != ".ctx-lsp.toml"]
    for path in chance.choices(paths, k=EDITS):
        workspace.set_buffer(path, text := edited((project.root / path).read_text("utf-8"), chance))
        with workspace.snapshot() as snapshot:
            names, table = everything(snapshot)
            for name in names:
                assert all(line <= len(snapshot.lines(path)) for line in places.overridden_lines(snapshot, path, name))
            places.is_override(snapshot, path, 1)
            for winner in (each.winner for values in table for each in values.in_force):
                assert snapshot.file(winner.path) and winner.line >= 1, (winner, text)
        workspace.close_buffer(path)


def test_windows_line_ends_and_byte_order_marks_change_nothing(project):
    for number, files in enumerate(WORKSPACES):
        project.write(files.replace("//- ", f"//- w{number}/"))
    clean = everything(project.snapshot())
    for path in filter(Path.is_file, project.root.rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert everything(project.snapshot()) == clean
    assert len(clean[1]) > 50


def test_files_that_double_at_each_step_end(project):
    for step in range(15):
        others = [step + 1] * 6
        project.write_file(f"a/c{step}.yml", f"include: [{', '.join(f'c{each}.yml' for each in others)}]\n")
        project.write_file(
            f"b/resources/i{step}.yml", f"spring.config.import: {','.join(f'i{each}.yml' for each in others)}\n"
        )
        project.write_file(
            f"c/settings/m{step}.py", "".join(f"from .m{each} import *\n" for each in others) + "A_B = 1\n"
        )
    project.write_file("a/compose.yaml", "include: [c0.yml]\n")
    chain = "".join(f"k{step}={f'${{k{step + 1}}}' * 6}\n" for step in range(30))
    project.write_file("b/resources/application.properties", f"spring.config.import=i0.yml\n{chain}k30=x\n")
    chain = "".join(f"k{step} = {f'${{s.k{step + 1}}}' * 6}\n" for step in range(14))
    project.write_file("d/platformio.ini", f"[s]\n{chain}k14 = x\n[env:one]\nboard = ${{s.k0}}\n")
    project.write_file("e/Chart.yaml", "name: e\n")
    project.write_file("e/templates/a.yaml", '{{ $x := "x" }}' + "{{ $x = print $x $x }}" * 60)
    names, table = everything(snapshot := project.snapshot())
    assert {values.name for values in table if values.in_force[0].winner.doubt} >= {"k0", "board"}
    assert "too large" in str(queries.problems_in(snapshot, names))
