"""Secrets that can be told by their shape alone."""

import re
from collections.abc import Iterator

# Each pattern starts with a literal and looks behind for the rest, since `re` skips quickly only to a literal.
_SHAPES = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        rb"""_(?<=[cefmoprstu1]_)(?=[\w-]{16})(?:
            (?<=\bgh[pousr]_) | (?<=\bgithub_pat_) | (?<=\b[sr]k_live_) | (?<=\b[sr]k_test_) | (?<=\bwhsec_)
            | (?<=\bshpat_) | (?<=\bdop_v1_) | (?<=\bdckr_pat_) | (?:(?<=\bnpm_)|(?<=\bhf_))(?=[A-Za-z0-9]{30})
        )([\w-]++)""",
        rb"""-(?<=[a-z]-)(?=[\w-]{16})(?:
            (?<=\bglpat-) | (?<=\bglrt-) | (?<=\bxox[abeprs]-) | (?<=\bxapp-) | (?<=\bpypi-)(?=AgE)
            | (?<=\bsk-)(?=[a-z-]*+[A-Z0-9])
        )([\w-]++)""",
        rb"""A(?:
            (?<!\wA)(?:KIA|SIA)(?=[A-Z0-9]{16}\b) | (?<!\wA)Iza(?=[\w-]{30}) | (?<!\wA)KID(?=[A-Za-z0-9]{28})
            | (?<=\bLTA)I(?=[A-Za-z0-9]{12})
        )([\w-]++)""",
        rb"IDENTIFIED[ ](?:WITH[ ]\w++[ ])?BY[ ]'(?![$<{])([^'\n]++)",
        rb"J(?<=\beyJ)([\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
        rb"G\.(?<=\bSG\.)([\w-]{20,}+\.[\w-]{30,}+)",
        rb"Bearer[ ]((?=[A-Za-z._~+/-]*+\d)[\w.~+/-]{12,}+=*+)",
        rb"""curl[ ][^\n]{0,200}?[ ]?(?:-u|--user)[ =]["']?[^\s:]++:(?![$<{])([^\s"']++)""",
        rb"""://(?:
            [^\s:/@"'<>]{0,128}+:(?![$%{<*]|\d{1,5}[/?#,])([^\s/"'<>`]{1,256})@(?=[\w\[$%{<])
            | ((?=[A-Za-z_-]*+\d)[\w-]{20,}+)@
            | hooks\.slack\.com/services/([\w/]{20,}+)
            | discord(?:app)?\.com/api/webhooks/([\w/-]{20,}+)
            | open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/([\w-]{20,}+)
        )""",
    )
]
_PRIVATE_KEY = re.compile(rb"PRIVATE KEY(?: BLOCK)?-----((?:[^-]|-(?!----)){16,20000}+)(-----END)?")
_BASE64 = re.compile(rb"(?<!\\)[A-Za-z0-9+/]{16,}+=*+|(?<![^\s\"'])[A-Za-z0-9+/]++=++")


def shaped_secrets(narrow: bytes) -> Iterator[tuple[int, int]]:
    """Offsets of tokens, passwords in URLs and private keys. A token's prefix stays, to show what was there."""
    for shape in _SHAPES:
        for match in shape.finditer(narrow):
            yield match.span(match.lastindex or 0)
    for key in _PRIVATE_KEY.finditer(narrow):
        if b"BEGIN" in narrow[max(0, key.start() - 24) : key.start()]:
            for run in _BASE64.finditer(narrow, *key.span(1)):
                yield run.span()
