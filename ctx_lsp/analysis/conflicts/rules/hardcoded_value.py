"""`hardcoded-value`: a value that no configuration can change differs from every profile."""

import re

from ctx_lsp.analysis.conflicts.bypasses import bypassed_by
from ctx_lsp.analysis.conflicts.certainty import CLEAR_LEAD, OWN_PROGRAM, is_shipped_default
from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule, Doubt, Pair, judged, listed_doubts
from ctx_lsp.analysis.conflicts.suppression import is_suppressed
from ctx_lsp.analysis.conflicts.verdicts import agrees, all_differ, holds_a_name, shared_settings
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, is_fallback, role_of, value_if_written, value_of
from ctx_lsp.analysis.settings.components import is_of_another_board
from ctx_lsp.analysis.settings.matches import Match, best_of, matches_on
from ctx_lsp.extract.code.claims.vocabulary import QUANTITY, speaks_of_defaults
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.claim_terms import Shelf, is_build_option
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import DISTINCTIVE, KEY_STEP, TELLING, context_words
from ctx_lsp.text.values.compare import agree, is_sentinel
from ctx_lsp.text.values.kinds import Flag, Number, Text

_MANUAL = """
```c
#define TIMEOUT_MS 500                            // src/comm/uart.cpp
```
```xml
<uart><timeout unit="ms">300</timeout></uart>     <!-- config/uart_config.xml -->
```

The fixed value is a constant, a macro, or a number given to a setter, a named argument or a field. A field counts if it
is final or code fills it in, and nothing else in its file sets it. A number that is passed by position, to a function,
a constructor or a C struct, takes its name from a comment beside it, or from the parameter if that is a quantity. The
other end is live config, a defaults file, a constant of a module that is the configuration (`config.py`, `config.h`),
or a build's options (`sdkconfig.defaults`, `prj.conf`). Where there is none, it is a sample `.env`, a deployment's
variable, or code that reads the key.

A number's constant may paraphrase the key. `MAX_BODY_SIZE` is `body_limit`, `RETRY_COUNT_MAX` is `max_retries`, and a
name with enough rare words may leave out two of the key's. If several keys fit and differ, none is compared.

It cannot know that the program replaces a value after it starts. An argument may differ from a schema's default. It
stays silent where:

{}"""
_PROFILE_MARGIN = 1.75
"""Less than one folder of nearness: profiles are equally good matches, and a farther config is another setting."""
_PASSES_ON = re.compile(r"""["']?(?:\$\{[\w.-]+(?::-?([^{}]*))?\}|%[\w.:()-]+%|\{\{.*\}\})["']?""")
_IMMUTABLE = re.compile(r"\b(?:const|final|readonly)\b")
_MANY_OPTIONS = 10
_LABELS = frozenset(
    "name type id version key value kind title description label tag text class code status state".split()
)
_QUANTITIES = frozenset(
    "timeout port size interval delay retry limit ttl count rate period threshold duration capacity speed freq".split()
)


def _contradicted_config(snapshot: Snapshot, subject: Assertion, stated: list[Match]) -> list[Match]:
    if not _is_fixed(snapshot, subject):
        return []
    is_number = subject.claim.form == Form.CONSTANT and isinstance(value_of(snapshot, subject), Number)
    named = [match for match in stated if match.evidence.is_firm or (is_number and _is_the_end_of(match))]
    live = [match for match in named if _configures(snapshot, match.other, subject)]
    presets = [match for match in named if _is_preset(snapshot, match, subject, is_number)]
    # Whoever accepted that a constant differs from its doc has accepted that it differs from a sample of that default.
    is_only_sampled = not live and (presets or bypassed_by(snapshot, subject))
    if is_only_sampled and is_suppressed(snapshot, subject.placed, Rule.DEFAULT_MISMATCH):
        return []
    # A build's options count beside live config, and the environment of a sample or a deployment only without it.
    presets = [match for match in presets if not live or is_build_option(*match.other.placed)]
    nearest = best_of(live, _PROFILE_MARGIN) + best_of(presets, 2 * CLEAR_LEAD)
    likeliest = [other for other, _ in best_of(sorted(nearest, key=lambda each: -each.score), _PROFILE_MARGIN)]
    nearest = [
        Match(other, its)
        for other, its in nearest
        if its.is_whole or any(other.key.core == key.key.core or agrees(snapshot, other, key) for key in likeliest[:3])
    ]
    first = judged(Pair(snapshot, subject, *nearest[0], stated), _DOUBTS) if nearest else None
    if not first or _may_be_any_of(snapshot, subject, nearest):
        return bypassed_by(snapshot, subject)
    valued = [match for match in nearest if not is_sentinel(value_of(snapshot, match.other))]
    return [Match(other, its._replace(is_firm=True)) for other, its in all_differ(snapshot, subject, valued)]


def _is_the_end_of(match: Match) -> bool:
    """Code seldom repeats a framework's sections. Where it stands in some of a key's, the others name another part.

    A library's defaults have so many keys that it takes a rarer name.
    """
    least = TELLING if match.other.file.purpose == Purpose.DEFAULTS else DISTINCTIVE
    return match.other.is_stated and match.evidence.weight >= least and not match.evidence.is_backed


def _is_preset(snapshot: Snapshot, match: Match, subject: Assertion, is_number: bool) -> bool:
    """Whether a build's option, a deployment or a sample of the environment sets the number."""
    entry, evidence = match
    if entry.claim.form != Form.ENTRY or entry.file.purpose not in (Purpose.DEPLOYMENT, Purpose.EXAMPLE):
        return False
    if entry.file.format == "shell" or not isinstance(value_of(snapshot, entry), Number) or _may_differ(subject, entry):
        return False
    if is_build_option(*entry.placed):
        return is_number or evidence.is_whole
    # Each container has a `PORT`, and a manifest's other keys are the platform's.
    is_variable = entry.file.purpose == Purpose.EXAMPLE or (entry.claim.name.isupper() and not entry.key.is_generic)
    is_named_alike = evidence.is_whole or evidence.weight >= DISTINCTIVE
    return is_number and is_variable and is_named_alike and not is_config_module(subject.file.path)


def _may_differ(subject: Assertion, entry: Assertion) -> bool:
    """Config may differ from `DEFAULT_X`, unless its own key is `default_x`."""
    return subject.key.says_default and not entry.key.says_default


def _may_be_any_of(snapshot: Snapshot, subject: Assertion, matches: list[Match]) -> bool:
    """Where several keys fit, the subject must be in the section of one, unless it makes no difference which."""
    keys = [other for other, _ in matches]
    if len({value_of(snapshot, key) for key in keys}) == 1 and matches[0].evidence.weight >= TELLING:
        return False
    if len({other.key.core for other, evidence in matches if not evidence.is_whole}) > 1:
        return True
    sections = {key.claim.qualifiers[-1:] for key in keys if not key.key.written.isupper()}
    return len(sections) > 1 and not any(_shares_the_section(subject, key) for key in keys)


def _is_another_kind(pair: Pair) -> bool:
    is_c_switch = isinstance(pair.theirs, Flag) and pair.subject.file.format in ("c", "cpp", "shell")
    return type(pair.own) is not type(pair.theirs) and not (is_c_switch and pair.evidence.weight >= DISTINCTIVE)


def _is_a_lone_word(pair: Pair) -> bool:
    own, key = pair.subject.key, pair.other.key
    is_part = not pair.evidence.is_whole
    if own.core in _QUANTITIES or QUANTITY.search(own.core):
        is_lone = own.is_generic and is_part and pair.subject.claim.form != Form.CONSTANT
    else:
        is_lone = own.is_generic or (is_part and len(own.words) == 1)
    return is_lone or (key.is_generic and (key.core in _LABELS or is_part))


def _has_few_signals(pair: Pair) -> bool:
    """Names of texts, and of arguments, are used for many things: they need more evidence than a numeric constant."""
    _, subject, other, evidence, _ = pair
    is_code_number = (subject.claim.value or "").startswith("0x")
    if subject.has(Trait.PREFIXED) and not evidence.is_whole and (evidence.weight <= DISTINCTIVE or is_code_number):
        return True
    is_its_own_key = evidence.is_whole and other.is_stated and _shares_the_section(subject, other)
    if isinstance(pair.own, Text) and other.key.weight < DISTINCTIVE and not is_its_own_key:
        return True
    if not other.is_stated and evidence.weight < DISTINCTIVE and not evidence.is_backed:
        return True  # Any two modules may have a `MAX_LIMIT` each.
    is_plain = subject.claim.form == Form.CONSTANT and isinstance(pair.own, Number | Flag)
    return not (is_plain or evidence.is_backed or evidence.weight > DISTINCTIVE)


def _lists_the_settings(pair: Pair) -> bool:
    """Such a file fills a struct before config is loaded into it, or is a header that takes Kconfig's place."""
    snapshot, subject, other, _, _ = pair
    is_same_macro = other.file.format == "kconfig" and subject.claim.name == other.claim.name
    may_list = is_same_macro or subject.claim.form == Form.INITIAL
    return may_list and shared_settings(snapshot, subject.file, other.file).count(1) >= _MANY_OPTIONS


def _is_for_other_builds(pair: Pair) -> bool:
    ends = (pair.subject, pair.other)
    is_one_macro = pair.subject.claim.name == pair.other.claim.name and pair.other.claim.form != Form.DECLARED
    return is_one_macro and any(end.has(Trait.OPTIONAL) for end in ends)


def _is_the_fallback(pair: Pair) -> bool:
    """It needs no idiom of the call that reads the key."""
    file, claim = pair.subject.placed
    if claim.form != Form.CONSTANT:
        return False
    last_step = re.escape(KEY_STEP.split(pair.other.key.written)[-1])
    both = re.compile(rf"""["'](?:[\w./-]*[./])?{last_step}["'].*\b{re.escape(claim.name)}\b""")
    return any(claim.name in line and both.search(line) for line in pair.snapshot.lines(file.path))


def _is_chosen_apart(pair: Pair) -> bool:
    snapshot, subject, other, evidence, _ = pair
    if subject.claim.form == Form.CONSTANT or (evidence.is_whole and evidence.weight >= DISTINCTIVE):
        return False
    if not other.is_stated:
        return other.claim.name in snapshot.text(subject.file.path)
    return any(read.file == subject.file for read, _ in matches_on(snapshot, other, Shelf.READ))


def _a_profile_agrees(pair: Pair) -> bool:
    snapshot, subject, _, evidence, stated = pair
    profiles = [other for other, its in stated if its.score >= evidence.score - _PROFILE_MARGIN]
    return any(agrees(snapshot, subject, other) for other in profiles if role_of(snapshot, other) is Role.OVERRIDE)


def _is_fixed(snapshot: Snapshot, subject: Assertion) -> bool:
    form = subject.claim.form
    if subject.has(Trait.CONDITIONAL) or (form != Form.CONSTANT and OWN_PROGRAM.search(subject.file.path)):
        return False
    if form not in (Form.CONSTANT, Form.ARGUMENT):
        return form == Form.INITIAL and _is_set_once(snapshot, subject)
    role = role_of(snapshot, subject)
    is_default_in_name_only = role is Role.DEFAULT and subject.key.says_default and not is_fallback(snapshot, subject)
    # No file overrides a header, as one may a module of a scripting language.
    is_header = role is Role.CONFIGURED and subject.file.format == "cpp"
    return (role is Role.FIXED or is_default_in_name_only or is_header) and not is_sentinel(value_of(snapshot, subject))


def _is_set_once(snapshot: Snapshot, field: Assertion) -> bool:
    """Whether a number stays in its field: nothing in its file sets that again, and no framework binds config to it."""
    file, claim = field.placed
    if not isinstance(value := value_of(snapshot, field), Number) or is_sentinel(value):
        return False
    if claim.aliases or field.has(Trait.GUARDED | Trait.PARAMETER):
        return False
    if speaks_of_defaults(" ".join((file.path, *claim.qualifiers, claim.name))) or is_config_module(file.path):
        return False
    head = snapshot.lines(file.path)[claim.name_span.line - 1][: claim.name_span.column - 1]
    is_filled_in = head.endswith((".", "->")) and file.format in ("c", "cpp")
    is_closed = is_filled_in or _IMMUTABLE.search(head) or not field.has(Trait.STARTING)
    name = re.escape(claim.name)
    others = rf"(?<!\w){name}\s*[-+*]?=\s*+(?![=\d])|&[\w.>-]*{name}\b|[\"']{name}[\"']"
    return bool(is_closed) and not re.search(others, snapshot.text(file.path))


def _configures(snapshot: Snapshot, other: Assertion, subject: Assertion) -> bool:
    if not other.is_stated:
        is_other_code = role_of(snapshot, subject) is Role.FIXED and other.file != subject.file
        if (
            not is_other_code
            or holds_a_name(snapshot, other)
            or is_of_another_board(snapshot, other.file, subject.file)
        ):
            return False
    # `${WAIT:30}` leaves the key to a variable. It only speaks for the constant, where it falls back on that value.
    passed_on = _PASSES_ON.fullmatch(other.claim.value or "") if other.claim.form == Form.ENTRY else None
    if passed_on and not agree(value_if_written(snapshot, other, passed_on[1]), value_of(snapshot, subject)):
        return False
    if is_shipped_default(snapshot, other):
        # Passing an argument is how code overrides what a schema declares. A build's option it must use.
        return (
            subject.claim.form == Form.CONSTANT or other.claim.form != Form.DECLARED or other.file.format == "kconfig"
        )
    is_live = role_of(snapshot, other) is Role.CONFIGURED or (other.is_stated and other.claim.form == Form.READ)
    return is_live and other.file.purpose == Purpose.MAIN and not _may_differ(subject, other)


def _shares_the_section(subject: Assertion, entry: Assertion) -> bool:
    """`timeout=5` is passed to all sorts of things: it counts only in code that the key's section names."""
    section = next(filter(None, map(context_words, entry.claim.qualifiers[::-1])), None)
    return section is None or bool(section & (subject.words | set(subject.key.words)))


_DOUBTS = (
    Doubt("the values are of different kinds", _is_another_kind),
    Doubt(
        "a firmware's build option is set against code that is not built with it, such as its web page",
        lambda pair: is_build_option(*pair.other.placed) and pair.subject.file.format not in ("c", "cpp", "rust"),
    ),
    Doubt("the name is a lone word that is no quantity, such as `type`, or `SCK` for `LCD_SCK`", _is_a_lone_word),
    Doubt(
        "an argument is passed in code that the key's section does not name",
        lambda pair: pair.subject.claim.form != Form.CONSTANT and not _shares_the_section(pair.subject, pair.other),
    ),
    Doubt(
        "the constant names the config file",
        lambda pair: isinstance(pair.own, Text) and f"/{pair.other.file.path}".endswith(f"/{pair.own.text}"),
    ),
    Doubt("the name is common, and little else joins the two places", _has_few_signals),
    Doubt(
        "the constant is computed from the option",
        lambda pair: len(pair.other.key.words) > 1 and pair.other.claim.name in (pair.subject.claim.value or ""),
    ),
    Doubt("a line that names the key also uses the constant, which is then its fallback", _is_the_fallback),
    Doubt("both places define one macro, and one does so only under a condition", _is_for_other_builds),
    Doubt("a file's fields, or a header in Kconfig's place, repeat ten or more of the values", _lists_the_settings),
    Doubt("an argument only resembles a setting that its file uses elsewhere", _is_chosen_apart),
    Doubt("a profile agrees", _a_profile_agrees),
)

HARDCODED_VALUE = ComparingRule(
    name=Rule.HARDCODED_VALUE,
    severity=Severity.WARNING,
    summary="A value fixed in code differs from the configured one",
    manual=_MANUAL.format(listed_doubts(_DOUBTS)),
    contradictions=_contradicted_config,
    message=contradiction_message,
    fixes=value_fixes,
)
