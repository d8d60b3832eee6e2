"""Runs every reader of claims over one parsed file."""

import re
from collections import Counter
from collections.abc import Sequence

from ctx_lsp.extract.code.claims import (
    annotations,
    bindings,
    c_options,
    calls,
    comments,
    fallbacks,
    frameworks,
    lookups,
    parameters,
    records,
    shell,
)
from ctx_lsp.extract.code.claims.code_file import CodeFile
from ctx_lsp.extract.code.parsing import Parsed
from ctx_lsp.extract.generated import is_marked_as_generated
from ctx_lsp.model.facts import Claim, Form, Region, Span, Trait
from ctx_lsp.text.setting_names import setting_name

_CONFIG_FILE = re.compile(rb"""["'/]([\w-]+)\.(?:xml|ya?ml|json|toml|ini|conf|cfg|properties)["']""")
_FEW = 4
_HEAD_LINES = 60


def find_claims(parsed: Parsed, regions: Sequence[Region]) -> list[Claim]:
    if is_marked_as_generated("\n".join(parsed.lines[:_HEAD_LINES])):
        return []
    code = CodeFile(parsed, regions)
    if parsed.language == "shell":
        shell.read_shell(code)
    elif parsed.is_test:
        # Tests never take part in a finding: their constants and reads are enough.
        bindings.read_constants(code)
        lookups.read_lookups(code)
    else:
        bindings.read_constants(code)
        calls.read_calls(code)
        fallbacks.read_operators(code)
        records.read_records(code)
        annotations.read_annotations(code)
        lookups.read_lookups(code)
        lookups.read_commented_constants(code)
        c_options.read_options(code)
        bindings.read_initial_values(code)
        bindings.demote_variants(code)
        bindings.link_variables_to_keys(code)
        frameworks.read_bound_classes(code)
        frameworks.read_returned_tables(code)
        comments.read_doc_comments(code)
        parameters.read_parameter_docs(code)
        parameters.read_quantities(code)
        records.read_commented_cells(code)
        records.read_table_keys(code)
    with_value = {(claim.name_span, claim.form) for claim in code.claims.values() if claim.value}
    claims = [claim for claim in code.claims.values() if claim.value or (claim.name_span, claim.form) not in with_value]
    claims = _with_loaded_config(parsed, claims)
    marks = _affix_marks(claims) if not parsed.is_test else [Trait.TEST] * len(claims)
    claims = [
        claim._replace(traits=int(claim.traits | mark)) if mark else claim
        for claim, mark in zip(claims, marks, strict=True)
    ]
    return sorted(claims, key=lambda claim: (claim.name_span, claim.value_span or Span(0, 0, 0, 0), claim.form))


def _affix_marks(claims: list[Claim]) -> list[int]:
    """A first word that most names of one form in a file share is a namespace, as C code has for want of one."""
    starts = [(claim.form, claim.name.partition("_")[0] if "_" in claim.name else "") for claim in claims]
    by_start, by_form = Counter(starts), Counter(form for form, _ in starts)
    ends = [claim.name.rpartition("_")[2] if claim.form == Form.CONSTANT else "" for claim in claims]
    by_end = Counter(ends)
    return [
        (Trait.PREFIXED if start[1] and by_start[start] > max(_FEW, by_form[start[0]] / 2) else 0)
        | (Trait.SUFFIXED if end and by_end[end] > _FEW else 0)
        for start, end in zip(starts, ends, strict=True)
    ]


def _with_loaded_config(parsed: Parsed, claims: list[Claim]) -> list[Claim]:
    """A file that names one config file is about it: `TIMEOUT` beside `load("uart.xml")` is the UART's."""
    bare = {
        claim
        for claim in claims
        if claim.form == Form.CONSTANT and not claim.qualifiers and setting_name(claim.name).is_generic
    }
    stems = {stem.decode() for stem in _CONFIG_FILE.findall(parsed.source)} if bare else set()
    return (
        [claim._replace(qualifiers=(*stems,)) if claim in bare else claim for claim in claims]
        if len(stems) == 1
        else claims
    )
