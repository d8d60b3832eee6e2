"""For the fuzz run: how each format writes comments, and the places where one describes something."""

Comment = tuple[str, str, str]
"""What opens it, what starts each of its lines, and what closes it."""

_HASH = (("", "# ", ""),)
_SLASHES = (("", "// ", ""), ("/**\n", " * ", " */\n"))
_DOC_SLASHES = (("", "/// ", ""), _SLASHES[1])
_C = (_SLASHES, "HERE#define MAX_WAIT 3\n", "struct a b = {\nHERE.wait = 3, 4};\n", "HEREvoid f(int wait) {}\n")
_SCRIPT = (_SLASHES, "HEREfunction f(wait = 3) {}\n", "const defaults = {\nHEREwait: 3};\n")

COMMENTED: dict[str, tuple[tuple[Comment, ...], *tuple[str, ...]]] = {
    "python": (
        (*_HASH, ('"""\n', "", '"""\n')),
        "HEREMAX_WAIT = 3\n",
        "def f(wait=3):\n HERE pass\n",
    ),
    "c": _C,
    "cpp": _C,
    "java": (
        _SLASHES,
        'class A {\n@Value("${a.wait:3}")\nHEREint wait = 3; }\n',
        "class A {\nHEREvoid setWait(int wait) {} }\n",
    ),
    "go": (_SLASHES, "package a\nHEREconst MaxWait = 3\n", "package a\nvar defaults = Config{\nHEREWait: 3}\n"),
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "rust": (
        _DOC_SLASHES,
        "HEREconst MAX_WAIT: u8 = 3;\n",
        "struct A {\n#[arg(default_value_t = 3)]\nHEREwait: u8 }\n",
    ),
    "csharp": (_DOC_SLASHES, "class A {\nHEREpublic int Wait { get; set; } = 3; }\n"),
    "shell": (_HASH, "HEREMAX_WAIT=3\n"),
    "xml": ((("<!--\n", "", "-->\n"),), "<a>\nHERE<wait>3</wait></a>\n"),
    "yaml": (_HASH, "a:\nHERE  wait: 3\n"),
    "toml": (_HASH, "[a]\nHEREwait = 3\n"),
    "json": (_SLASHES, '{\nHERE"wait": 3}\n'),
    "ini": (_HASH, "[a]\nHEREwait = 3\n"),
    "properties": (_HASH, "HEREwait=3\n"),
    "dotenv": (_HASH, "HEREWAIT=3\n"),
    "kconfig": (_HASH, "HEREconfig WAIT\n\tint\n\tdefault 3\n"),
    "dockerfile": (_HASH, "FROM a\nHEREENV WAIT=3\n"),
    "requirements": (_HASH, "HEREa==3\n"),
    "gomod": (_SLASHES[:1], "module a\nHERErequire b v3.0.0\n"),
    "sql": ((("", "-- ", ""),), "HEREINSERT INTO settings (key, value) VALUES ('wait', 3);\n"),
}
"""The comments, then texts with `HERE` where one goes."""

COMMENT_LINES = (
    "Queue NUMBER holds jobs. Its length defaults to NUMBER.",
    "@param wait 等待时间，默认为 NUMBER 秒",
    "wait_NUMBER = NUMBER",
    "wait_NUMBER: NUMBER",
    "<waitNUMBER>NUMBER</waitNUMBER>",
    "See CONFIG_WAIT_NUMBER and env.WAIT_NUMBER",
    "",
)
