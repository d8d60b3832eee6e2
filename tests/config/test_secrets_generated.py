"""Whatever characters a password holds, none of them is left where a format's own writer has put it."""

import json
import random
import shlex
import string
from xml.sax.saxutils import escape, quoteattr

import pytest
import yaml

from ctx_lsp.text.secrets import mask_secrets

MARK = "Zq7"
SIGNS = string.punctuation + "  üß密"


def in_yaml(**options):
    return lambda value: yaml.dump({"db": {"password": value, "user": "kept"}}, allow_unicode=True, **options)


WRITERS = {
    "yaml": ("yaml", in_yaml()),
    "yaml folded": ("yaml", in_yaml(width=8)),
    "yaml flow": ("yaml", in_yaml(default_flow_style=True)),
    "yaml quoted": ("yaml", in_yaml(default_style='"', width=8)),
    "yaml record": ("yaml", lambda value: yaml.dump([{"name": "DB_PASSWORD", "value": value}, {"value": "kept"}])),
    "json": ("json", lambda value: json.dumps({"password": value, "user": "kept"}, indent=1)),
    "toml": ("toml", lambda value: f'password = {json.dumps(value)}\nuser = "kept"\n'),
    "xml": ("xml", lambda value: f"<db><password>{escape(value)}</password><user>kept</user></db>"),
    "xml attribute": ("xml", lambda value: f'<db password={quoteattr(value)} user="kept"/>'),
    "properties": ("properties", lambda value: "password={}\nuser=kept\n".format(value.replace("\\", "\\\\"))),
    "ini": ("ini", lambda value: f"[db]\npassword = {value}\nuser = kept\n"),
    "dotenv": ("dotenv", lambda value: f"PASSWORD={json.dumps(value, ensure_ascii=False)}\nUSER=kept\n"),
    "shell": ("shell", lambda value: f"PASSWORD={shlex.quote(value)} run kept\n"),
    "python": ("python", lambda value: f"connect(password={value!r}, user='kept')\n"),
    "c": ("c", lambda value: f'#define PASSWORD {json.dumps(value)}\n#define USER "kept"\n'),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_written_password_is_hidden_whole(name):
    format, write = WRITERS[name]
    chance = random.Random(4)
    for _ in range(400):
        signs = ["".join(chance.choices(SIGNS, k=chance.randint(0, 2))) for _ in range(3)]
        text = write(f"{signs[0]}{MARK}abc{signs[1]}{MARK}def{signs[2]}x")
        masked = mask_secrets(text, format)
        assert MARK not in masked and "kept" in masked, text
        assert [len(line) for line in masked.split("\n")] == [len(line) for line in text.split("\n")]
