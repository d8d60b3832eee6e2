"""Reads a text as the indexer does, and gives its facts in a form that is easy to compare."""

import textwrap

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.text.secrets import mask_secrets


class Read:
    def __init__(self, format, text):
        self.text = mask_secrets(textwrap.dedent(text).removeprefix("\n"), format)
        self.facts = extract(format, self.text)
        self.problems = list(self.facts.problems)

    def values(self, form="entry"):
        """`qualifier.name` with its value, in the order of the text."""
        return [(".".join((*c.qualifiers, c.name)), c.value) for c in self.facts.claims if c.form == form]

    def claim(self, name, form="entry"):
        (claim,) = [c for c in self.facts.claims if (c.name, c.form) == (name, form)]
        return claim

    def regions(self, kind):
        return {r.qualified_name: (r.line, r.end_line) for r in self.facts.regions if r.kind == kind}

    def dependencies(self):
        return [region.name for region in self.facts.regions if region.kind == "dependency"]

    def at(self, span):
        lines = self.text.split("\n")[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column - 1]
        return "\n".join(lines)[span.column - 1 :]
