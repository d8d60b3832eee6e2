"""Secrets that can be told by their shape alone.

Each pattern starts with a rare literal and looks behind for the rest, since `re` skips quickly only to a literal.
A pass over the text is what costs, so shapes that share a character share a pattern.
"""

import re
from collections.abc import Iterator

from ctx_lsp.text.secrets.extents import CODE, word
from ctx_lsp.text.secrets.values import Belonging, Value, secret_part

_PREFIXES = """
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glft- glcbt- glffct- glimt- glptt- gloas- glsoat- glagent-
    xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sk-
    shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- FLWSECK- doo_v1_ dop_v1_ dor_v1_ dckr_pat_ npm_ pypi-
    rubygems_ CLOJARS_ hf_ api_org_ gsk_ pplx- GOCSPX- bedrock-api-key- AGE-SECRET-KEY- ops_ p8e- glsa_ glc_
    duffel_test_ duffel_live_ fo1_ fm1a_ fm1r_ fm2_ fio-u- HRKU- ico- lin_api_ ntn_ PMAK- pnu_ pscale_tkn_ pscale_pw_
    pscale_oauth_ pul- rdme_ tk-us- xkeysib- sntrys_ sntryu_ sgp_ shippo_live_ shippo_test_
    s-s4t2ud- s-s4t2af- sha256~
"""
_REST = r"((?:[\w+/-]|\.(?=[\w-]{8}))++=*+)"
_IS_RANDOM = r"(?=[\w-]{16})(?=[A-Za-z_-]{0,40}+\d|[A-Za-z]{20}|(?:[a-z_-]{0,4}+[A-Z]{1,4}+(?![A-Z])){5}[a-z])"


def _after_prefixes(last: str) -> str:
    behind = "|".join(rf"(?<=\b{re.escape(prefix)})" for prefix in _PREFIXES.split() if prefix.endswith(last))
    return rf"(?=[\w-]{{20}})(?<=[^\W_].){_IS_RANDOM}(?:{behind})(?![a-z]++[_-][a-z]++[_-][a-z]++[_-]){_REST}"


_TOKENS = {
    first.encode(): re.compile((re.escape(first) + rest).encode(), re.VERBOSE)
    for first, rest in {
        "_": _after_prefixes("_"),
        ".": rf"""(?=[\w-]{{6}}[\w.-]{{10}})(?: (?:(?<=\bSG\.)|(?<=\bdp\.[cps][at]\.)){_IS_RANDOM}{_REST}
            | (?:(?<=\b[MNO]\w{{23}}\.)|(?<=\b[MNO]\w{{25}}\.))([\w-]{{6}}\.[\w-]{{27,}}+) )""",
        **dict.fromkeys(("dapi", "SK"), r"([0-9a-fA-F]{32})\b"),
        "~": rf"(?:{_after_prefixes('~')}|(?<=\dQ~)([\w.~-]{{30,}}+))",
        "-": rf"""(?:{_after_prefixes("-")} | (?=us\d)(?<=\b([0-9a-f]{{32}})-)
            | (?<=[ "']-)(?P<flag>(?:-user|[puaPw])(?:["'],[ ]?|[ =])?)
            | ----(?:(?<=PRIVATE[ ]KEY-----)|(?<=KEY[ ]BLOCK-----))(?P<key>(?:[^-]|-(?!----)){{16,}}+))""",
        "A": rf"""(?=[\w-]{{16}})(?:
            (?<=\bA)(?:[KSB]IA|CCA|3T[A-Z0-9])([A-Z0-9]{{16}})\b
            | (?: (?<=\bA)(?:Iza|KID|KCp|BSK) | (?<=\bLTA)I | (?<=\bEA)A[ACM] | (?<=\bEZA)K
                | (?<=\bhvs\.CA)ES | (?<=\bhvb\.A)AAA ){_IS_RANDOM}{_REST}
            | (?<=\d{{8}}:A)A([\w-]{{33}}))""",
        "J": r"(?<=\beyJ)([\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+|rIjoi[\w+/]{60,}+=*+)",
    }.items()
}
_PASSWORDS = {
    first.encode(): re.compile((first + rest).encode(), re.VERBOSE)
    for first, rest in {
        "B": r"""(?: earer[ ]((?=[A-Za-z._~+/-]*+\d)[\w.~+/-]{12,}+=*+)
            | Y[ ](?:(?<=IDENTIFIED[ ]BY[ ])|(?<=password[ ]BY[ ]))'((?:[^'\n]|'')++) )""",
        ":": r"""(?:\\?/\\?/(?:
            (?!(?:(?<=http://)|(?<=https://))[^\s:/]{0,128}+:\d{1,5}/)
            [^\s:/"'<>?\#\[]{0,128}+:(?!\d{1,5}(?:[?\#,;]|/[\w./-]*+(?:[?;=:,\#]|(?<=/)@)))(?:
                ([^\s"'<>`]{1,256}?)@(?=[\w-]++[.:][\w.:-]*+(?![^\s/,"']{0,256}@)) | ([^\s"'<>`]{1,256})@(?=[\w\[$%{<])
            )(?<!/@)(?!sha256:)
            | ((?=[A-Za-z_-]*+\d)[\w-]{20,}+)@
            | (?: hooks\.slack\.com/(?:services|workflows|triggers) | discord(?:app)?\.com/api/webhooks
                | open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook | \w++\.webhook\.office\.com/webhookb2
            )/([\w/@-]{20,}+)
        ) | (?<=oracle:)\w++:[\w$]++/([^\s"'<]{1,256})@ )""",
    }.items()
}
_ARDUINO_LOGIN = re.compile(rb'WiFi\.(?:begin|softAP)\([^,()\n]{1,100}+,\s{0,40}+"([^"\n]{1,256}+)"')
_JDBC_LOGIN = re.compile(rb'getConnection\((?:[^,()]{1,300}+,){2}\s{0,40}+"([^"\n]{1,256}+)"')
_SQL_LOGIN = re.compile(
    rb"""(?:identified\s++(?:with\s++\S++\s++)?by|set\s++password\s++for\s++\S++\s*+=)\s*+(?:password\W++)?
        (?:'((?:[^'\n]|'')++)'|"([^"\n]++)"|([\w$\#]++))""",
    re.IGNORECASE | re.VERBOSE,
)
_LOGINS = dict.fromkeys(("c", "cpp", "markdown", "rst", "log"), _ARDUINO_LOGIN) | {"java": _JDBC_LOGIN}
_GO_ADDRESS = re.compile(rb"@(?:tcp|unix)\(")
_GO_LOGIN = re.compile(rb"""[\w%}]:([^\s"'`]++)$""")
_COMMANDS = re.compile(
    rb"""(?: \b(?:mysql\w*+|mariadb[\w-]*+)\b[^|;&]*-p
        | \b(?:sshpass|login|mongo(?:sh|dump|restore)?)\b[^|;&]*-p\W*+ | \bredis-cli\b[^|;&]*-a\W*+
        | \b(?:mosquitto_[ps]ub|sqlcmd|ipmitool|(?:un)?zip)\b[^|;&]*-P\W*+ | \bldap[a-z]++[^|;&]*-w\W*+
        | (?P<login>\bcurl\b[^|;]*-u|--user)\W*+ )$""",
    re.VERBOSE,
)
_BASE64 = re.compile(rb"(?<!\\)[A-Za-z0-9+/]{16,}+=*+|(?<![^\s\"'])[A-Za-z0-9+/]++(?:=++|(?=\s*+\Z))")
_LOOK_BEHIND = 300


def shaped_secrets(text: str, narrow: bytes, format: str) -> Iterator[tuple[int, int]]:
    """Tokens, private keys, and passwords in addresses and commands. A token's prefix stays, to show what was there."""
    passwords = [found.span(found.lastindex or 0) for found in _matches(_PASSWORDS, narrow)]
    if call := _SQL_LOGIN if format == "sql" else _LOGINS.get(format):
        passwords += [found.span(found.lastindex or 0) for found in call.finditer(narrow)]
    for found in _matches(_TOKENS, narrow):
        if found.lastgroup == "flag":
            passwords += _after_flag(text, narrow, found.end())
        elif found.lastgroup != "key":
            yield found.span(found.lastindex or 0)
        elif re.search(rb"BEGIN.*PRIVATE", narrow[max(0, found.start() - 48) : found.start()]):
            yield from (run.span() for run in _BASE64.finditer(narrow, *found.span("key")))
    for found in _matches({b"@": _GO_ADDRESS}, narrow) if format == "go" or format not in CODE else ():
        if login := _GO_LOGIN.search(narrow, max(0, found.start() - _LOOK_BEHIND), found.start()):
            passwords.append(login.span(1))
    yield from filter(None, (secret_part(text, Value(*span, Belonging.CONFIG), "password") for span in passwords))


def _matches(patterns: dict[bytes, re.Pattern[bytes]], narrow: bytes) -> Iterator[re.Match[bytes]]:
    for first, pattern in patterns.items():
        # Looking for one byte is many times quicker than `re`.
        position = narrow.find(first)
        while position >= 0 and (found := pattern.search(narrow, position)):
            yield found
            position = found.end()


def _after_flag(text: str, narrow: bytes, position: int) -> Iterator[tuple[int, int]]:
    command = narrow[max(0, position - _LOOK_BEHIND) : position].replace(b"\\\n", b"").rpartition(b"\n")[2]
    if (program := _COMMANDS.search(command)) and not text.startswith("-", position):
        start, end, _ = word(text, position, Belonging.CONFIG)
        if not program["login"]:
            yield start, end
        elif (colon := text.find(":", start, end)) >= 0 and text[start].isalpha():
            yield colon + 1, end
