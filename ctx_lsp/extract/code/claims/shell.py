"""Shell variables and `${NAME:-default}`."""

import re

from ctx_lsp.extract.code.claims.code_file import CodeFile
from ctx_lsp.model.facts import Form, Trait

_EXPANSION = re.compile(rb"\$\{([A-Za-z_]\w+)(?::?[-=]([^$`\n]*))?\}")
_LITERAL = re.compile(rb"""[\w./:,@+-]+|"[^"$`\n]*"|'[^'\n]*'""")


def read_shell(code: CodeFile) -> None:
    for node in code.nodes("claim.expansion"):
        match = _EXPANSION.fullmatch(code.source, *node.byte_range)
        if match and match[1].isupper() and match[2]:
            code.add(Form.READ, match.span(1), match.span(2))
    variables = [
        (name, value, node)
        for node in code.nodes("claim.shell_variable")
        if (name := node.child_by_field_name("name")) and (value := node.child_by_field_name("value"))
    ]
    names = [code.text(name) for name, _, _ in variables]
    repeated = {name for name, following in zip(sorted(names), sorted(names)[1:], strict=False) if name == following}
    for name, value, node in variables:
        if code.text(name).isupper() and _LITERAL.fullmatch(code.source, *value.byte_range) and node.parent:
            # A variable that is exported, or set for one command, configures another program.
            if node.parent.type == "command" or code.text(node.parent).startswith("export"):
                code.add(Form.ENTRY, name, value)
            else:
                is_final = node.parent.type in ("program", "declaration_command") and code.text(name) not in repeated
                code.add(Form.CONSTANT, name, value, traits=0 if is_final else Trait.CONDITIONAL)
