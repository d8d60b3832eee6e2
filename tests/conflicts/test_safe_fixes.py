"""What a fix must leave true, and what trying fixes may cost."""

import pytest

from ctx_lsp.analysis.conflicts.fixes import offered
from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.analysis.conflicts.trials import Edit, Trials
from ctx_lsp.extract.rereading import reread
from ctx_lsp.indexing.rereading import reread_in
from ctx_lsp.indexing.workers import WorkerDied
from ctx_lsp.model.facts import Span
from ctx_lsp.model.settings import Fix
from ctx_lsp.text.positions import LineIndex
from tests.conflicts.fixing import encoded, fixed_texts

READ = 'import os\nAGE = int(os.getenv("LEASE_RENEW_AFTER", "{}"))\n'
TABLE = "| Option | Default |\n|---|---|\n| `LEASE_RENEW_AFTER` | {} |\n"


@pytest.mark.parametrize(
    ("cell", "wanted", "expected"),
    [
        ("7200 (2 hours)", 10800, "10800 (3 hours)"),
        ("`7200` (2 hours)", 3600, "`3600` (1 hour)"),
        ("7200 (2 hours)", 600, "600 (10 min)"),
        ("7200 (two hours)", 10800, "10800 (3 hours)"),
        ("7200（2 小时）", 10800, "10800（3 小时）"),
        ("2 hours (7200)", 10800, "3 hours (10800)"),
        ("7200 = 2h", 10800, "10800 = 3h"),
        ("7200 (2 hours)", 10000, "10000 (10000 s)"),
        ("7200 (3 hours)", 10800, "10800 (3 hours)"),
        ("7200 (seconds)", 10800, "10800 (seconds)"),
        ("7200（两小时）", 10800, None),
        ("43200 (twelve hours)", 10800, None),
        ("7000 (about 2 hours)", 10800, None),
        ("3600, which is an hour", 10800, None),
        ("0 (never)", 10800, None),
    ],
)
def test_a_gloss_in_a_doc_is_rewritten_or_there_is_no_fix(snapshot_of, cell, wanted, expected):
    files = {"lease.py": READ.format(wanted), "README.md": TABLE.format(cell)}
    assert fixed_texts(snapshot_of, files, "README.md", "Change") == ([TABLE.format(expected)] if expected else [])


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("lease.py", "LEASE_RENEW_AFTER = 3600  # 1 hour", "LEASE_RENEW_AFTER = 7200  # 2 hours"),
        ("lease.py", "LEASE_RENEW_AFTER = 60 * 60  # 1h in seconds", "LEASE_RENEW_AFTER = 120 * 60  # 2h in seconds"),
        ("lease.c", "#define LEASE_RENEW_AFTER 0xE10 /* 3600 */", "#define LEASE_RENEW_AFTER 0x1C20 /* 7200 */"),
        ("lease.py", "LEASE_RENEW_AFTER = 3600  # see RFC 2131", "LEASE_RENEW_AFTER = 7200  # see RFC 2131"),
        ("lease.py", "LEASE_RENEW_AFTER = 3600  # renew after 1 hour", None),
        ("lease.py", "# One hour is enough.\nLEASE_RENEW_AFTER = 3600", None),
        ("lease.py", "LEASE_RENEW_AFTER = 720  # 1 min", None),
    ],
)
def test_a_gloss_in_a_comment_is_rewritten_or_there_is_no_fix(snapshot_of, path, text, expected):
    files = {path: text + "\n", "app.yaml": "lease:\n  renew_after: 7200\n"}
    assert fixed_texts(snapshot_of, files, path, "Change") == ([expected + "\n"] if expected else [])


def test_a_fallback_takes_the_number_of_its_key_as_it_is(snapshot_of):
    files = {"lease.py": READ.format(7200), "defaults.toml": "# In milliseconds.\nlease_renew_after = 7200000\n"}
    assert fixed_texts(snapshot_of, files, "lease.py", "Change") == [READ.format(7200000)]


@pytest.mark.parametrize(
    "text",
    [
        "pool:\n  size: &n 30\nlease:\n  renew_after: *n\n",
        "lease:\n  renew_after: &n 30\npool:\n  size: *n\n",
        "lease: &all\n  renew_after: 30\npool: *all\n",
        "lease: &all\n  renew_after: 30\npool:\n  <<: *all\n",
    ],
)
def test_no_fix_changes_what_an_alias_repeats(snapshot_of, text):
    files = {"lease.py": "LEASE_RENEW_AFTER = 45\n", "app.yaml": text}
    assert fixed_texts(snapshot_of, files, "app.yaml", "Change") == []
    assert fixed_texts(snapshot_of, files, "lease.py", "Change") == ["LEASE_RENEW_AFTER = 30\n"]


@pytest.mark.parametrize(
    ("path", "text", "has_fix"),
    [
        ("app.yaml", "run: |\n  go\n  wait ${LEASE_RENEW_AFTER:-30}\n", False),
        ("app.yaml", "run:\n  - >\n    wait ${LEASE_RENEW_AFTER:-30}\n  - a: 1\n", False),
        ("app.yaml", "run: go\n  ${LEASE_RENEW_AFTER:-30}\n", False),
        ("app.yaml", "run: |\n  go\nwait: ${LEASE_RENEW_AFTER:-30}\n", True),
        ("app.toml", 'run = """\nwait ${LEASE_RENEW_AFTER:-30}\n"""\n', False),
        (".env", 'RUN="go\nwait ${LEASE_RENEW_AFTER:-30}"\n', False),
        ("app.properties", "run=go \\\n  ${LEASE_RENEW_AFTER:30}\n", False),
        ("run.sh", "cat <<END\n${LEASE_RENEW_AFTER:-30}\nEND\n", False),
        ("run.sh", 'echo "go\n${LEASE_RENEW_AFTER:-30}"\n', False),
        ("run.sh", "sleep \\\n  ${LEASE_RENEW_AFTER:-30}\n", False),
        ("run.sh", 'if true; then\n  sleep "${LEASE_RENEW_AFTER:-30}"\nfi\n', True),
        ("lease.py", 'import os\nA = f"""\n{os.getenv("LEASE_RENEW_AFTER", 30)}\n"""\n', False),
        ("lease.py", 'import os\nA = [\n    os.getenv("LEASE_RENEW_AFTER", 30),\n]\n', True),
        ("lease.js", "const a = `\n${process.env.LEASE_RENEW_AFTER || 30}\n`;\n", False),
        ("lease.jsx", "const a = <p>\n  {process.env.LEASE_RENEW_AFTER || 30}\n</p>;\n", False),
    ],
)
def test_an_ignore_comment_never_lands_inside_a_value(snapshot_of, path, text, has_fix):
    files = {path: text, "README.md": TABLE.format(45)}
    assert len(fixed_texts(snapshot_of, files, path, "Ignore")) == has_fix


@pytest.mark.parametrize(
    ("path", "text", "comments"),
    [
        ("app.toml", "[lease]\n# default is 45\n@renew_after = 30\n", ("", "# ctx-lsp: ignore[hardcoded-value]\n")),
        ("app.ini", "[lease]\n; seconds\n@renew_after = 30\n", ("", "; ctx-lsp: ignore[hardcoded-value]\n")),
        (
            "app.toml",
            "[lease]\n# ctx-lsp: ignore[@stale-fallback]\nrenew_after = 30\n",
            ("stale-fallback", "stale-fallback, hardcoded-value"),
        ),
    ],
)
def test_an_ignore_comment_fits_in_with_those_that_are_there(snapshot_of, path, text, comments):
    files = {path: text.replace("@", ""), "lease.py": "LEASE_RENEW_AFTER = 45\n"}
    assert fixed_texts(snapshot_of, files, path, "Ignore") == [text.replace("@" + comments[0], comments[1])]


@pytest.mark.parametrize(
    ("path", "text", "new_text", "is_safe"),
    [
        ("a.yaml", "a: 30\nb: 1\n", "45", True),
        ("a.yaml", "a: 30\nb: 1\n", "*x", False),
        ("a.yaml", "a: 30\nb: 1\n", "4 # 5", False),
        ("a.yaml", "{a: 30, b: 1}\n", "4, c: 5", False),
        ("a.yaml", "a: wait 30 s\n", "45", True),
        ("a.json", '{"a": 30}', "045", False),
        ("a.xml", "<a>30</a>", "4 & 5", False),
        ("a.py", "wait(30)\n", "045", False),
        ("a.c", "void f() { wait(30); }\n", '4"', False),
        ("a.c", "void f() { wait(30); }\nint broken(\n", "45", True),
        ("notes.txt", "Wait 30 s.\n", "45", True),
    ],
)
def test_any_edit_can_be_judged(snapshot_of, path, text, new_text, is_safe):
    span = LineIndex(text).span(text.index("30"), text.index("30") + 2)
    with snapshot_of(encoded({path: text})) as snapshot:
        assert bool(offered(snapshot, [Fix("", path, span, new_text)])) is is_safe


@pytest.mark.parametrize(("bad", "every", "most_readings"), [("4 # 5", 2, 3), ("4 # 5", 1, 2), ("'", 400, 25)])
def test_hundreds_of_edits_take_few_readings(bad, every, most_readings):
    readings = []
    text = "".join(f"key{number:03}: 30\n" for number in range(400))
    trials = Trials(text, lambda text: readings.append(text) or reread("yaml", text))
    edits = [Edit(Span(line + 1, 9, line + 1, 11), "450" if line % every else bad) for line in range(400)]
    for edit in edits:
        trials.announce(edit)
    assert [trials.is_safe(edit) for edit in edits] == [edit.new_text != bad for edit in edits]
    assert len(readings) <= most_readings


def test_nothing_is_read_until_someone_looks_at_the_fixes(snapshot_of):
    files = {"lease.py": "LEASE_RENEW_AFTER = 46\n", "app.yaml": "lease:\n  renew_after: 31\n"}
    formats = []
    with snapshot_of(encoded(files)) as snapshot:
        snapshot.reread = lambda format, text: formats.append(format) or reread(format, text)
        fixes = all_findings(snapshot)[0].fixes
    assert formats == []
    assert len(fixes) == 4
    assert set(formats) == {"python", "yaml"}


def test_a_text_that_takes_the_worker_down_gets_no_fix():
    class Crashing:
        def call(self, *_):
            raise WorkerDied(-11)

    trials = Trials("a = 1\n", lambda text: reread_in(Crashing, None, "python", text))
    assert not trials.is_safe(Edit(Span(1, 5, 1, 6), "2"))


def test_an_edit_is_not_blamed_for_another_that_renames_its_key():
    text = "- name: aa\n  wait: 30\n"
    trials = Trials(text, lambda text: reread("yaml", text))
    edits = [Edit(Span(1, 9, 1, 11), "bb"), Edit(Span(2, 9, 2, 11), "45")]
    for edit in edits:
        trials.announce(edit)
    assert [trials.is_safe(edit) for edit in edits] == [False, True]
