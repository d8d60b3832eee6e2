"""Why a key cannot be renamed: a use that does not spell it out, or a place that may be another key's."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ctx_lsp.analysis.keys.bindings import bound_names, strings_that_name_code
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.kconfig import options_in
from ctx_lsp.analysis.keys.known import is_read_by_a_runtime, known
from ctx_lsp.analysis.keys.leftovers import leftovers
from ctx_lsp.analysis.keys.occurrences import Usage
from ctx_lsp.analysis.keys.pieces import built_at_run_time, longer_keys
from ctx_lsp.analysis.keys.places import Survey
from ctx_lsp.analysis.keys.templates import fitting_templates
from ctx_lsp.analysis.keys.texts import Texts
from ctx_lsp.model.files import Purpose
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import letters_of

_FILE_OF_A_FRAMEWORK = re.compile(r"(?:^|/)(?:application|bootstrap|appsettings|gradle|log4j)[^/]*$")
_STORES_KEYS = frozenset({"data", "stringData", "literals"})
_TAKES_A_STORED_KEY = re.compile(r"""KeyRef:(?:.*\n){0,3}.*\bkey:\s*+["']?$""")


def obstacles(snapshot: Snapshot, survey: Survey, texts: Texts) -> Iterator[str]:
    """A sentence for each, the surest first."""
    if section := next((each for each in survey.places if each.usage is Usage.SECTION), None):
        yield f"it is a section, at {section.where}, and only whole keys are followed; rename the keys in it"
    elif _is_an_option_of_others(snapshot, survey):
        yield "nothing in the workspace declares this build option, so what does would not follow"
    elif _is_a_runtimes(survey):
        yield "a runtime or a library reads it by that name"
    elif survey.keys.symbol:
        yield from (f"{doubt.at.where} {doubt.reason}" for doubt in survey.doubts)
    else:
        yield from _hidden_uses(snapshot, survey, texts)
    yield from leftovers(survey, texts)


def _hidden_uses(snapshot: Snapshot, survey: Survey, texts: Texts) -> Iterator[str]:
    for name in bound_names(snapshot, survey):
        yield f"{name.spelling} at {name.where} may be bound to it by its name"
    for string, read in strings_that_name_code(survey):
        yield f"{string.where} has {string.spelling}, which may mean the identifier at {read.where}"
    yield from built_at_run_time(survey, texts)
    yield from fitting_templates(survey, texts)
    yield from longer_keys(survey, texts)
    yield from _repeated_as_another_key(survey)
    yield from _stored_elsewhere(survey)
    yield from _handed_on_whole(survey, texts)
    yield from (f"{doubt.at.where} {doubt.reason}" for doubt in survey.doubts)
    if not survey.doubts and all(each.file.purpose == Purpose.TEST for each in survey.reads):
        yield "nothing in the workspace reads it by that name, so what does would not follow"


def _is_an_option_of_others(snapshot: Snapshot, survey: Survey) -> bool:
    """A board's Kconfig file may give an SDK's option a default, but it gives it no type."""
    if not survey.keys.symbol:
        is_compiled_in = any(each.usage is Usage.READ and each.file.format in ("c", "cpp") for each in survey.places)
        return survey.origin.spelling.startswith(OPTION_PREFIX) and is_compiled_in
    files = {each.file for each in survey.places if each.file.format == "kconfig"}
    return not any(
        each.type for file in files for each in options_in(snapshot, file) if each.name == survey.keys.symbol
    )


def _is_a_runtimes(survey: Survey) -> bool:
    """Outside their files, `server.port` and `debug` are not the keys of a framework."""
    variables = known()["runtime"]["variables"].split()
    if any(fnmatchcase(name, pattern) for name in survey.spellings for pattern in variables):
        return True
    has_a_framework = any(_FILE_OF_A_FRAMEWORK.search(each.file.path) for each in survey.places if each.text.is_config)
    return has_a_framework and is_read_by_a_runtime(".".join(survey.steps))


def _repeated_as_another_key(survey: Survey) -> Iterator[str]:
    places = set(survey.places)
    claimed = [(each, (each.file, each.claim.value_span)) for each in survey.occurrences if each.claim]
    entries = {value: each for each, value in claimed if each.usage is Usage.ENTRY}
    for each, value in claimed:
        if each.usage is Usage.INHERITED and value in entries and (entries[value] in places) != (each in places):
            yield f"{each.where} repeats the entry at {entries[value].where} as another key"


def _stored_elsewhere(survey: Survey) -> Iterator[str]:
    if not any(each.usage is Usage.ENTRY and _STORES_KEYS.intersection(each.sections) for each in survey.places):
        for each in survey.places:
            above = each.text.lines[max(each.span.line - 4, 0) : each.span.line - 1]
            if each.text.is_config and _TAKES_A_STORED_KEY.search("\n".join([*above, each.before])):
                yield f"{each.where} takes it from a Secret or a ConfigMap that is not in the workspace"


def _handed_on_whole(survey: Survey, texts: Texts) -> Iterator[str]:
    """`toYaml .Values.boat` and `Boat(**config["boat"])` pass on the names in a section."""
    if len(survey.steps) < 2:
        return
    sections = [re.escape(step) for step in survey.steps[:-1]]
    is_a_charts = any(each.reads_a_chart for each in survey.places)
    values = "|".join(r"\.".join(sections[:count]) for count in range(1, len(sections) + 1))
    whole = re.compile(
        rf"to(?:Yaml|Json) \$?\.Values\.(?:{values})(?![\w.])|\.Values\.(?:{values}) \| to(?:Yaml|Json)"
        if is_a_charts
        else rf"""\*\*[\w.]++(?:\[["']\w++["']\])*\[["']{sections[-1]}["']\]\s*+[,)]"""
    )
    if is_a_charts or any(each.file.format == "python" for each in survey.places):
        for text in texts("values" if is_a_charts else letters_of(survey.steps[-2])):
            if not text.is_doc and (found := whole.search(text.content)):
                yield f"{text.where(found.start())} hands on its whole section, with the names in it"
