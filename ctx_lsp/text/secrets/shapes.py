"""Secrets that can be told by their shape alone."""

import re
from collections.abc import Iterator

# Each pattern starts with a literal and looks behind for the rest, since `re` skips quickly only to a literal.
_SHAPES = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        rb"""_(?=[\w-]{20})(?:
            (?<=\bgh[pousr]_) | (?<=\bgithub_pat_) | (?<=\b[sr]k_live_) | (?<=\b[sr]k_test_) | (?<=\bwhsec_)
            | (?<=\bshpat_) | (?<=\bdop_v1_) | (?<=\bdckr_pat_) | (?<=\bglsa_)
            | (?:(?<=\bnpm_)|(?<=\bgsk_)|(?<=\bhf_))(?=[A-Za-z0-9]{30})
        )([\w-]++)""",
        rb"""-(?:
            (?=[\w-]{16})(?:
                (?<=\bglpat-) | (?<=\bglrt-) | (?<=\bxox[abeprs]-) | (?<=\bxapp-) | (?<=\bpypi-)(?=AgE)
                | (?<=\bGOCSPX-) | (?<=\bAGE-SECRET-KEY-) | (?<=\bsk-)(?=[a-z-]{0,40}+[A-Z0-9])
            )([\w-]++)
            | u(?:(?<=[ ]-u)|ser(?<=--user))[ =]["']?[A-Za-z][^\s:]{0,80}+:(?![$<{]|[a-z]++\s)([^\s"']++)
            | p(?<=[ ]-p)((?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[^\s"'$:]{6,}+)(?=\s|$)
        )""",
        rb"""I(?:
            (?<=\bA[KS]I)A(?=[A-Z0-9]{16}\b) | (?<=\bAI)za(?=[\w-]{30}) | (?<=\bAKI)D(?=[A-Za-z0-9]{28})
            | (?<=\bLTAI)(?=[A-Za-z0-9]{12})
        )([\w-]++)""",
        rb"""B(?:
            earer[ ]((?=[A-Za-z._~+/-]*+\d)[\w.~+/-]{12,}+=*+)
            | Y[ ](?:(?<=IDENTIFIED[ ]BY[ ])|(?<=password[ ]BY[ ]))'(?![$<{&])([^'\n]++)
        )""",
        rb"J(?<=\beyJ)([\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
        rb"G\.(?<=\bSG\.)([\w-]{20,}+\.[\w-]{30,}+)",
        rb"""://(?:
            [^\s:/@"'<>]{0,128}+:(?![$%{<*]|\d{1,5}[/?#,])([^\s/"'<>`]{1,256})@(?=[\w\[$%{<])
            | ((?=[A-Za-z_-]*+\d)[\w-]{20,}+)@
            | hooks\.slack\.com/services/([\w/]{20,}+)
            | discord(?:app)?\.com/api/webhooks/([\w/-]{20,}+)
            | open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/([\w-]{20,}+)
        )""",
    )
]
# Each is tried only in a text that holds its cue.
_ARGUMENT = rb"""[ =]["']?(?![$%{<*-])([^\s"'`]{3,256}+)"""
_AFTER_CUES = {
    cue: re.compile(pattern)
    for cue, pattern in {
        b"@tcp(": rb""":(?![$%{<*])([^\s:"'`]{1,256})@tcp\(""",
        b"sshpass -p": rb"sshpass -p" + _ARGUMENT,
        b" login ": rb" login (?:[^\s|;&]{1,100}+ ){0,6}?-p" + _ARGUMENT,
        b"redis-cli ": rb"redis-cli (?:[^\s|;&]{1,100}+ ){0,8}?-a" + _ARGUMENT,
        b"WiFi.": rb'WiFi\.(?:begin|softAP)\([^,()\n]{1,100}+,\s{0,40}+"([^"\n]{1,256}+)"',
    }.items()
}
_PRIVATE_KEY = re.compile(rb"Y(?<=PRIVATE KEY)(?: BLOCK)?-----((?:[^-]|-(?!----)){16,20000}+)")
_BASE64 = re.compile(rb"(?<!\\)[A-Za-z0-9+/]{16,}+=*+|(?<![^\s\"'])[A-Za-z0-9+/]++(?:=++|(?=\s*+\Z))")


def shaped_secrets(narrow: bytes) -> Iterator[tuple[int, int]]:
    """Offsets of tokens, passwords in URLs and private keys. A token's prefix stays, to show what was there."""
    for shape in (*_SHAPES, *(shape for cue, shape in _AFTER_CUES.items() if cue in narrow)):
        for match in shape.finditer(narrow):
            yield match.span(match.lastindex or 0)
    for key in _PRIVATE_KEY.finditer(narrow):
        if b"BEGIN" in narrow[max(0, key.start() - 32) : key.start()]:
            for run in _BASE64.finditer(narrow, *key.span(1)):
                yield run.span()
