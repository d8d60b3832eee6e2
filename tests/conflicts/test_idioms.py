import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file
from ctx_lsp.config import load_config
from ctx_lsp.extract.code.claims.idioms import idioms_of
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.languages import LANGUAGES_DIR
from tests.support import Project

DOC = "| Option | Default |\n|---|---|\n| `drain_pause` | 45 |\n"


def cited(tmp_path, monkeypatch, idiom, path, code, doc=DOC):
    monkeypatch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path / "cache"))
    root = tmp_path / "project"
    root.mkdir(exist_ok=True)
    for name, text in {".ctx-lsp.toml": idiom, "README.md": doc, path: code}.items():
        (root / name).write_text(text)
    with Project(root) as project:
        workspace = project.workspace()
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            found = all_findings(snapshot)
            assert findings_in_file(snapshot, path) == found == findings_in_file(snapshot, "README.md")
            return [at.value for finding in found for at in finding.locations]


@pytest.mark.parametrize(
    ("row", "path", "code"),
    [
        ('call = "dial"\ndefault = 4', "pump.c", 'int f(void) { return dial("drain_pause", 1, 45, 40); }'),
        ('call = "DIAL"\nkey = 2\ndefault = 1', "pump.h", "#define DIAL(value, name) value\nDIAL(40, drain_pause)"),
        ('call = "rig.dial"\nkey = "of"\ndefault = "at"', "pump.py", 'rig.dial(at=40, of="drain_pause")'),
        ('call = "dial"', "pump.py", 'WAIT = "drain_pause"\nUSUAL = 40\ndial(WAIT, USUAL)\n# dial(WAIT, 7)'),
        ('call = "knob | dial"\ndefault = 3', "pump.py", 'dial("drain_pause", 1, 40)'),
        ('call = "lacking"\nkey = "."\ndefault = 1', "pump.js", 'rig.ask("drain_pause").whole()\n  .lacking(40)'),
        ('call = "Dial"\nkey = "="\ndefault = 2', "pump.py", "class Pump:\n    drain_pause: int = rig.Dial(1, 40)"),
    ],
)
def test_a_row_teaches_a_helper(tmp_path, monkeypatch, row, path, code):
    assert cited(tmp_path, monkeypatch, "", path, code) == []
    assert cited(tmp_path, monkeypatch, f"[[idioms]]\n{row}", path, code) == ["40", "45"]


def test_a_row_replaces_a_wrong_guess(tmp_path, monkeypatch):
    code = 'pause = get_option("drain_pause", 9, usual=45)'
    assert cited(tmp_path, monkeypatch, "", "pump.py", code) == ["9", "45"]
    assert cited(tmp_path, monkeypatch, '[[idioms]]\ncall = "get_option"\ndefault = "usual"', "pump.py", code) == []


def test_names_that_the_settings_part_are_not_joined_by_their_lists(tmp_path, monkeypatch):
    rows = {"idle_sweep": 450, "burst_slots": 24, "spool_pages": 2048, "retry_jitter": 85, "warm_rounds": 13}
    doc = DOC + "".join(f"| `{name}` | {value} |\n" for name, value in rows.items())
    code = "".join(f"DIAL(RIG_{name.upper()}, {value})\n" for name, value in {**rows, "drain_pause": 40}.items())
    assert cited(tmp_path, monkeypatch, "", "dials.h", code, doc) == ["40", "45"]
    parted = '[conflicts]\ndifferent = [["RIG_DRAIN_PAUSE", "drain_pause"]]'
    assert cited(tmp_path, monkeypatch, parted, "dials.h", code, doc) == []


@pytest.mark.parametrize("file", sorted(LANGUAGES_DIR.glob("*/idioms.toml")), ids=lambda file: file.parent.name)
def test_built_in_rows_are_rows_that_users_could_write(tmp_path, file):
    (tmp_path / ".ctx-lsp.toml").write_text(file.read_text())
    assert set(load_config(tmp_path).idioms) <= set(idioms_of(file.parent.name).values())


@pytest.mark.parametrize("bad", ["key = 1", 'call = "a b"', 'call = "b"\nkey = 0', 'call = "b"\nvalue = 2'])
def test_a_bad_row_is_named_by_its_line(tmp_path, bad):
    (tmp_path / ".ctx-lsp.toml").write_text(f'[[idioms]]\ncall = "a"\n\n[[idioms]]\n{bad}\n')
    with pytest.raises(UserError, match=r"\.ctx-lsp\.toml:4: .*idioms\[1\]"):
        load_config(tmp_path)


@pytest.mark.parametrize(
    ("row", "path", "code"),
    [
        ('call = "rig.nap"', "pump.py", 'rig.nap(int(os.getenv("DRAIN_SECONDS")))'),
        ('call = "doze | nap"\nargument = "span"', "pump.py", 'wait = os.getenv("DRAIN_SECONDS")\nnap(1, span=wait)'),
        (
            'call = "nap"\nargument = 2',
            "pump.go",
            "package a\nconst drainSeconds = 3\nfunc f() { nap(1, drainSeconds) }",
        ),
        ('call = "sleep"', "pump.c", "#define DRAIN_SECONDS 3\nvoid f(void) { sleep(DRAIN_SECONDS); }"),
    ],
)
def test_a_row_teaches_the_unit_of_a_call(tmp_path, row, path, code):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / path).write_text(code)
    for unit, expected in (("s", []), ("ms", ["unit-mismatch"])):
        (tmp_path / "project/.ctx-lsp.toml").write_text(f'[[idioms]]\n{row}\nunit = "{unit}"')
        with Project(tmp_path / "project") as project:
            workspace = project.workspace()
            workspace.refresh()
            with workspace.snapshot() as snapshot:
                assert [each.rule for each in all_findings(snapshot)] == expected
                assert findings_in_file(snapshot, path) == all_findings(snapshot)


def test_an_unknown_unit_is_refused(tmp_path):
    (tmp_path / ".ctx-lsp.toml").write_text('[[idioms]]\ncall = "nap"\nunit = "blinks"')
    with pytest.raises(UserError, match=r"idioms\[0\]\.unit must be a unit"):
        load_config(tmp_path)
