"""Parameters: those that take a quantity, and the defaults that a docstring or comment states for any."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ctx_lsp.extract.code.claims.code_file import CodeFile, Range
from ctx_lsp.extract.code.claims.comments import MENTIONS_A_DEFAULT, add_stated_defaults
from ctx_lsp.extract.code.claims.nodes import name_in, parts
from ctx_lsp.extract.code.claims.vocabulary import QUANTITY
from ctx_lsp.model.facts import Form, Kind, Trait

# Sphinx, JSDoc and Doxygen, C#'s XML, and the Google and NumPy styles. Any other tag or a blank line ends an entry.
_ENTRY = re.compile(
    rb"""(?:^|(?<="{3}|'{3})|(?<=\.)(?=[ ]:param))[ \t*/!]*+(?:
        :(?:param|arg|keyword)[ ](?:[^:\n]{1,60}[ ])?(\w++):
      | [@\\]param(?:\[[\w,]++\])?[ \t]++(?:\{[^\n]{1,100}?\}[ \t]++)?\[?(\w++)(?![.\w])(?:=([^\]\n]{1,60}+)\])?
      | <param[ ]name="(\w++)">
      | (?![dD]efault)(\w++)(?:[ ]?\([^\n]{1,100}?\))?[ ]?:(?=\s)
      | [@:\\<]\w | $)""",
    re.MULTILINE | re.VERBOSE,
)
_BRACKETED_DEFAULT = 3
_PARAMETER = re.compile(rb"[(,]\s*+(?:[\w:<>?]++[ *&]++)*?\$?([a-zA-Z_]\w*+)(?=\s*+[,):=](?!:)| u?int| time\.)")
_HINT = re.compile(rb"time|interval|delay|period|rat|retr|attempts|speed|freq|ttl|alive|size|port|ms\b|baud")
"""A quicker test than `QUANTITY`, which it includes."""
_FUNCTIONS = (Kind.FUNCTION, Kind.METHOD)
_MAX_HEADER_BYTES = 400


def read_quantities(code: CodeFile) -> None:
    """Also those of a type's header, as in Kotlin, and the fields of a C struct, which braces give in order."""
    is_c = code.language in ("c", "cpp")
    classes = {each.qualified_name.rpartition(".")[0] for each in code.regions if is_c and each.kind in _FUNCTIONS}
    for region in code.regions:
        start = code.line_start(region.name_line) + region.name_column - 1 + len(region.name)
        if region.kind == Kind.FIELD:
            if is_c and QUANTITY.search(region.name) and region.qualified_name.rpartition(".")[0] not in classes:
                code.add(Form.PARAMETER, (start - len(region.name), start), None)
        elif (region.kind in _FUNCTIONS and not region.name.startswith(("set", "with"))) or (
            region.kind == Kind.TYPE and code.source.startswith(b"(", start)
        ):
            end = code.source.find(b")", start, start + _MAX_HEADER_BYTES) + 1
            header = code.source[start:end].lower()
            for parameter in _PARAMETER.finditer(code.source, start, end) if _HINT.search(header) else ():
                if QUANTITY.search(name := parameter[1].decode()) and not name[0].isupper():
                    code.add(Form.PARAMETER, parameter.span(1), None)


def read_parameter_docs(code: CodeFile) -> None:
    by_text: dict[Range, dict[str, Range]] = {}
    for node in code.nodes("claim.parameter"):
        found = parts(node)
        if found and (name := name_in(code, found[0])) and (text := _description_around(code, node)):
            by_text.setdefault(text, {})[code.text(name)] = name
    for text, parameters in by_text.items():
        if not MENTIONS_A_DEFAULT.search(code.source, *text) and code.source.find(b"@param", *text) < 0:
            continue
        for entry, end in _entries(code, text):
            written = next(filter(None, entry.groups()), b"").decode()
            if (name := parameters.get(written)) and entry[_BRACKETED_DEFAULT]:
                code.add(Form.DOCUMENTED, name, entry.span(_BRACKETED_DEFAULT), traits=Trait.PARAMETER)
            elif name:
                add_stated_defaults(code, name, (entry.end(), end), written, Trait.PARAMETER)


def _entries(code: CodeFile, text: Range) -> Iterator[tuple[re.Match[bytes], int]]:
    """Each with its end."""
    found = list(_ENTRY.finditer(code.source, *text))
    return zip(found, [*(entry.start() for entry in found[1:]), text[1]], strict=False)


def _description_around(code: CodeFile, parameter: Node) -> Range | None:
    """The docstring of the parameter's function, or the comment above it."""
    if code.language != "python":
        function = code.owner(parameter.start_point[0] + 1)
        return function and (code.line_start(function.line), code.line_start(function.name_line))
    definition = parameter.parent and parameter.parent.parent
    body = definition and definition.child_by_field_name("body")
    first = body.named_child(0) if body and body.named_child_count else None
    is_docstring = first is not None and code.source.startswith((b'"""', b'r"""', b"'''"), first.start_byte)
    return (first.start_byte + 3, first.end_byte - 3) if first and is_docstring else None
