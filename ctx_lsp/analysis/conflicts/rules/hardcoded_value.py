"""`hardcoded-value`: a value that no configuration can change differs from every profile."""

import re

from ctx_lsp.analysis.conflicts.bypasses import bypassed_by
from ctx_lsp.analysis.conflicts.certainty import OWN_PROGRAM, is_shipped_default
from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule, Doubt, Pair, judged, listed_doubts
from ctx_lsp.analysis.conflicts.suppression import is_suppressed
from ctx_lsp.analysis.conflicts.verdicts import agrees, all_differ, holds_a_name, shared_settings
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, is_fallback, role_of, value_if_written, value_of
from ctx_lsp.analysis.settings.components import is_of_another_board
from ctx_lsp.analysis.settings.matches import Match, best_of
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.claim_terms import is_build_option
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import DISTINCTIVE, UNMISTAKABLE, context_words
from ctx_lsp.text.values.compare import agree, is_sentinel
from ctx_lsp.text.values.kinds import Flag, Number, Text

_MANUAL = """
```c
#define TIMEOUT_MS 500                            // src/comm/uart.cpp
```
```xml
<uart><timeout unit="ms">300</timeout></uart>     <!-- config/uart_config.xml -->
```

The fixed value is a constant, a macro, or a number given to a setter, a named argument or a struct's field. A number
that is passed by position takes its name from a comment beside it, or from the function's parameter if that is a
quantity. The other end is live config, a defaults file, or a constant of a module that is the configuration
(`config.py`, `config.h`). Where there is none, it is a build's options (`sdkconfig.defaults`, `prj.conf`), a sample
`.env`, or code that reads the same key.

It cannot know that the program replaces a value after it starts. An argument may differ from a schema's default. It
stays silent where:

{}"""
_PROFILE_MARGIN = 1.75
"""Less than one folder of nearness: profiles are equally good matches, and a farther config is another setting."""
_PASSES_ON = re.compile(r"""["']?\$\{[\w.-]+(?::-?([^{}]*))?\}["']?""")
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
    configuring = [match for match in stated if match.evidence.is_firm and _configures(snapshot, match.other, subject)]
    presets = [match for match in stated if match.evidence.is_firm and _is_preset(match, subject)]
    # Whoever accepted that a constant differs from its doc has accepted that it differs from a sample of that default.
    is_only_sampled = not configuring and (presets or bypassed_by(snapshot, subject))
    if is_only_sampled and is_suppressed(snapshot, subject.placed, Rule.DEFAULT_MISMATCH):
        return []
    nearest = best_of(configuring, _PROFILE_MARGIN)
    # A build's option overrides its default in Kconfig. A sample counts only where nothing else does.
    nearest += [
        each for each in best_of(presets, _PROFILE_MARGIN) if not nearest or nearest[0].other.file.format == "kconfig"
    ]
    first = judged(Pair(snapshot, subject, *nearest[0], stated), _DOUBTS) if nearest else None
    sections = {other.claim.qualifiers[-1:] for other, _ in nearest}
    # Where many parts have a key of this name, the subject must be in one of them.
    if not first or (len(sections) > 1 and not any(_shares_the_section(subject, other) for other, _ in nearest)):
        return bypassed_by(snapshot, subject)
    return all_differ(
        snapshot, subject, [match for match in nearest if not is_sentinel(value_of(snapshot, match.other))]
    )


def _is_preset(match: Match, subject: Assertion) -> bool:
    """Whether a build's option, or a sample of the environment, sets the number."""
    entry, evidence = match
    if entry.claim.form != Form.ENTRY or not (subject.claim.value or "")[:1].isdigit() or subject.key.says_default:
        return False
    is_constant = subject.claim.form == Form.CONSTANT
    if entry.file.purpose == Purpose.DEPLOYMENT:
        return entry.file.format != "shell" and is_build_option(*entry.placed) and (evidence.is_whole or is_constant)
    is_named_alike = evidence.is_whole or evidence.weight >= UNMISTAKABLE
    return (
        entry.file.purpose == Purpose.EXAMPLE
        and is_named_alike
        and is_constant
        and not is_config_module(subject.file.path)
    )


def _is_another_kind(pair: Pair) -> bool:
    is_c_switch = isinstance(pair.theirs, Flag) and pair.subject.file.format in ("c", "cpp", "shell")
    return type(pair.own) is not type(pair.theirs) and not (is_c_switch and pair.evidence.weight >= DISTINCTIVE)


def _is_a_lone_word(pair: Pair) -> bool:
    own, key = pair.subject.key, pair.other.key
    if own.is_generic and (
        own.core not in _QUANTITIES or (pair.subject.claim.form == Form.ARGUMENT and not pair.evidence.is_whole)
    ):
        return True
    return key.is_generic and (key.core in _LABELS or not pair.evidence.is_whole)


def _has_few_signals(pair: Pair) -> bool:
    """Names of texts, and of arguments, are used for many things: they need more evidence than a numeric constant."""
    _, subject, other, evidence, _ = pair
    is_code_number = (subject.claim.value or "").startswith("0x")
    if subject.has(Trait.PREFIXED) and not evidence.is_whole and (evidence.weight <= DISTINCTIVE or is_code_number):
        return True
    if isinstance(pair.own, Text) and other.key.weight < DISTINCTIVE and not evidence.is_whole:
        return True
    if not other.is_stated and evidence.weight < DISTINCTIVE and not evidence.is_backed:
        return True  # Any two modules may have a `MAX_LIMIT` each.
    is_plain = subject.claim.form == Form.CONSTANT and isinstance(pair.own, Number | Flag)
    return not (is_plain or evidence.is_backed or evidence.weight > DISTINCTIVE)


def _stands_in_for_kconfig(pair: Pair) -> bool:
    snapshot, subject, option, _, _ = pair
    is_same_macro = option.file.format == "kconfig" and subject.claim.name == option.claim.name
    return is_same_macro and shared_settings(snapshot, subject.file, option.file).count(1) >= _MANY_OPTIONS


def _a_profile_agrees(pair: Pair) -> bool:
    snapshot, subject, _, evidence, stated = pair
    profiles = [other for other, its in stated if its.score >= evidence.score - _PROFILE_MARGIN]
    return any(agrees(snapshot, subject, other) for other in profiles if role_of(snapshot, other) is Role.OVERRIDE)


def _is_fixed(snapshot: Snapshot, subject: Assertion) -> bool:
    if subject.claim.form not in (Form.CONSTANT, Form.ARGUMENT) or subject.has(Trait.CONDITIONAL):
        return False
    if subject.claim.form == Form.ARGUMENT and OWN_PROGRAM.search(subject.file.path):
        return False
    role = role_of(snapshot, subject)
    is_default_in_name_only = role is Role.DEFAULT and subject.key.says_default and not is_fallback(snapshot, subject)
    # No file overrides a header, as one may a module of a scripting language.
    is_header = role is Role.CONFIGURED and subject.file.format == "cpp"
    return (role is Role.FIXED or is_default_in_name_only or is_header) and not is_sentinel(value_of(snapshot, subject))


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
            subject.claim.form != Form.ARGUMENT or other.claim.form != Form.DECLARED or other.file.format == "kconfig"
        )
    is_live = role_of(snapshot, other) is Role.CONFIGURED or (other.is_stated and other.claim.form == Form.READ)
    # Live config may differ from `DEFAULT_X`, unless its own key is `default_x`.
    is_override = subject.key.says_default and not other.key.says_default
    return is_live and other.file.purpose == Purpose.MAIN and not is_override


def _shares_the_section(subject: Assertion, entry: Assertion) -> bool:
    """`timeout=5` is passed to all sorts of things: it counts only in code that the key's section names."""
    section = next(filter(None, map(context_words, entry.claim.qualifiers[::-1])), None)
    return section is None or bool(section & (subject.words | set(subject.key.words)))


_DOUBTS = (
    Doubt("the values are of different kinds", _is_another_kind),
    Doubt("the name is a lone word that is no quantity, such as `name`, `type` or `version`", _is_a_lone_word),
    Doubt(
        "an argument is passed in code that the key's section does not name",
        lambda pair: pair.subject.claim.form == Form.ARGUMENT and not _shares_the_section(pair.subject, pair.other),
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
    Doubt("a header takes Kconfig's place by repeating ten or more of its defaults", _stands_in_for_kconfig),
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
