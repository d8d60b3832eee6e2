import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.model.facts import Trait
from tests.config.reading import Read


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (
            "[db]\nskip-locks\nmax size = 5\n  url = http://a/#b",
            [("db.skip-locks", None), ("db.max size", "5"), ("db.url", "http://a/#b")],
        ),
        ("[a]\nhosts =\n    x\n    y\ncolour = #fff", [("a.hosts", "[x, y]"), ("a.colour", "#fff")]),
        ("listener 1883\nlog_dest file /a.log", [("listener", "1883"), ("log_dest", "file /a.log")]),
        ("http {\n  server { listen 80; }\n  gzip on;\n}", [("http.server.listen", "80"), ("http.gzip", "on")]),
        ("<Host a>\n  Timeout 300\n</Host>", [("Host.a.Timeout", "300")]),
        ("a {\n  t = 5 s // x\n  b: { c: 1, d: 2 }\n}", [("a.t", "5 s"), ("a.b.c", "1"), ("a.b.d", "2")]),
        ("server:\n\tthreads: 2\n\tport: 53", [("server.threads", "2"), ("server.port", "53")]),
        ('[Service]\nEnvironment="PORT=80"', [("Service.PORT", "80")]),
    ],
)
def test_conf_dialects(text, values):
    read = Read("ini", text)
    assert (read.values(), read.problems) == (values, [])


def test_properties():
    read = Read("properties", "a.b : 3\nc 4\nd=x,\\\n  y\ne=a b # c\n")
    assert read.values() == [("a.b", "3"), ("c", "4"), ("d", "x,y"), ("e", "a b # c")]


def test_dotenv():
    read = Read("dotenv", 'export A=1\nB="x # y"\nC=\n# CONFIG_D is not set\nE="two\nlines"\n')
    assert read.values() == [("A", "1"), ("B", '"x # y"'), ("C", ""), ("CONFIG_D", "n"), ("E", None)]
    assert read.problems == []


def test_dockerfile():
    read = Read(
        "dockerfile", 'ARG V\nENV A=1 \\\n  B="x y"\nenv C two words\nRUN <<END\nENV D=1\nEND \nCMD a ${P:-80}\n'
    )
    assert read.values() == [("V", None), ("A", "1"), ("B", '"x y"'), ("C", "two words")]
    assert read.values("read") == [("P", "80")]


def test_kconfig():
    read = Read(
        "kconfig",
        """
        menu "Serial"
        config WAIT
        \tint "Wait (ms)"
        \trange 1 100
        \tdefault 5
        \thelp
        \t  How long to wait.

        \t  default is not a keyword here.
        config SIZE
        \tdefault 64 if SMALL
        \tdefault 256
        endmenu
        """,
    )
    wait = read.claim("WAIT", "declared")
    assert (wait.value, wait.unit, wait.traits, wait.qualifiers) == ("5", "ms", 0, ())
    assert wait.note.startswith("How long to wait.")
    assert read.values("bound") == [("WAIT", "1"), ("WAIT", "100")]
    sizes = [(claim.value, claim.traits) for claim in read.facts.claims if claim.name == "SIZE"]
    assert sizes == [("64", Trait.CONDITIONAL | Trait.SECONDARY), ("256", Trait.CONDITIONAL)]
    assert read.regions("key") == {"Serial.WAIT": (2, 9), "Serial.SIZE": (10, 12)}


def test_sql_seed_rows():
    read = Read(
        "sql",
        """
        CREATE TABLE IF NOT EXISTS `options` (`id` int, `key` varchar(9), `value` text, KEY `k` (`key`));
        INSERT INTO options VALUES (1, 'a.limit', '20'), -- more
          (2, 'b', 3);
        insert into settings (name, value, comment) values ('wait', '5', '等待，单位为秒');
        INSERT INTO users (name, age) VALUES ('x', 3);
        """,
    )
    assert read.values("declared") == [("a.limit", "'20'"), ("b", "3"), ("wait", "'5'")]
    assert (read.claim("wait", "declared").unit, read.regions("table")["options"]) == ("秒", (1, 1))


def test_an_unclosed_sql_row_ends_at_the_next_statement():
    insert = "INSERT INTO settings (key, value) VALUES ("
    facts = extract("sql", f"{insert}'a.b', (1\n{insert}'c.d', 2))\n")
    assert [(claim.name, claim.value) for claim in facts.claims] == [("c.d", "2")]
    assert "a row is not closed" in facts.problems[0]
