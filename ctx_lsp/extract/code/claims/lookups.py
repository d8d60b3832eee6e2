"""Keys that the text shows without a call or a binding: `environ["X"]`, `process.env.X`, `settings.X`, `CONFIG_X`."""

import re
from bisect import bisect_left

from ctx_lsp.extract.code.claims.code_file import CodeFile
from ctx_lsp.extract.code.claims.nodes import bound_name
from ctx_lsp.extract.code.claims.vocabulary import KEY
from ctx_lsp.model.facts import Form
from ctx_lsp.model.languages import LANGUAGES

# Each pattern starts with a literal, which lets the search skip ahead quickly.
_SUBSCRIPTS = re.compile(rf"""\[["']({KEY})["']\](?!\s*=[^=])""".encode())
_RECEIVER = re.compile(rb"""(?i)(?:environ|env|settings|conf|config|configuration|cfg)((?:\[["'][\w-]+["']\])*)$""")
_MEMBERS = [
    re.compile(receiver + rb"\.([A-Z][A-Z\d]*_[A-Z\d_]+|PORT|HOST|DEBUG)\b(?!\s*=[^=])")
    for receiver in (b"env", b"settings", b"config")
]
_COMMENTED = {
    "python": re.compile(rb"\n# ?([A-Z][A-Z\d_]{3,}) ?= ?([^\n#]*[^\s#])"),
    "cpp": re.compile(rb"// ?#define +(\w+) +([^\n/]*[^\s/])"),
}
_NOTHING = re.compile(rb"\A(?!)")
_BUILD_OPTION = re.compile(rb"(CONFIG_[A-Z\d_]+)\b")


def read_commented_constants(code: CodeFile) -> None:
    """Config modules show their options as `#RETRIES = 3` or `//#define RETRIES 3`."""
    for match in _COMMENTED.get(code.language, _NOTHING).finditer(code.source):
        if code.is_static(match.span(2)):
            code.add(Form.EXAMPLE, match.span(1), match.span(2))


def read_lookups(code: CodeFile) -> None:
    source, found = code.source, {}
    for match in _SUBSCRIPTS.finditer(source):
        if receiver := _RECEIVER.search(source[max(0, match.start() - 60) : match.start()]):
            found[match.span(1)] = re.findall(r"[\w-]+", receiver[1].decode())
    for pattern in [_BUILD_OPTION] if code.language in ("c", "cpp") else _MEMBERS:
        found |= {
            match.span(1): [] for match in pattern.finditer(source) if source[match.start() - 1 : match.start()] != b"_"
        }
    for lookup in LANGUAGES[code.language].lookups:
        found |= {match.span("key"): [] for match in re.finditer(lookup.encode(), source)}
    seen = {claim.name for claim in code.claims.values() if claim.form in (Form.READ, Form.CONSTANT)}
    # The tree finds a node in a block of comments only by passing all those before it.
    comments = sorted(node.byte_range for node in code.nodes("comment")) if found else []
    for where, qualifiers in sorted(found.items()):
        name, following = code.text(where), bisect_left(comments, where)
        if name in seen or (following and comments[following - 1][1] >= where[1]):
            continue
        node = code.parsed.tree.root_node.descendant_for_byte_range(*where)
        if node and "comment" not in node.type:
            seen.add(name)
            target = code.text(bound) if (bound := bound_name(code, node)) else ""
            aliases = [target] if target.isupper() and target != name else []
            claim = code.add(Form.READ, where, None, qualifiers=qualifiers, aliases=aliases)
            code.keys_of_variable.setdefault(target, []).append(claim)
