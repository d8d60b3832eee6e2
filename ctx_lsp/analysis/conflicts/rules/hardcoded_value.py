"""`hardcoded-value`: a value that no configuration can change differs from every profile."""

from ctx_lsp.analysis.conflicts.fixes import value_fixes
from ctx_lsp.analysis.conflicts.rules.definition import ComparingRule
from ctx_lsp.analysis.conflicts.standing import OWN_PROGRAM, is_shipped_default
from ctx_lsp.analysis.conflicts.verdicts import agrees, all_differ, holds_a_name, shared_settings
from ctx_lsp.analysis.conflicts.wording import contradiction_message
from ctx_lsp.analysis.settings.assertions import Assertion, is_fallback, role_of, value_of
from ctx_lsp.analysis.settings.matches import Match, best_of
from ctx_lsp.model.facts import Form, Trait
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Role, Rule, Severity
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import DISTINCTIVE, context_words
from ctx_lsp.text.values.compare import is_sentinel
from ctx_lsp.text.values.kinds import Flag, Number, Text

_MANUAL = """
```c
#define TIMEOUT_MS 500                            // src/comm/uart.cpp
```
```xml
<uart><timeout unit="ms">300</timeout></uart>     <!-- config/uart_config.xml -->
```

The fixed value is a constant, a macro, or a number given to a setter, a named argument or a struct's field. The other
end is live config, a defaults file, or a constant of a module that is the configuration (`config.py`, `config.h`).
It stays silent when any profile agrees, for an argument that only differs from a schema's default, and for a header
that takes Kconfig's place by repeating ten or more of its defaults.

It cannot see a positional argument, or know that the program replaces a value after it starts. A lone word such as
`name`, `type` or `version` is never compared; `timeout`, `port` and other quantities are.
"""
_PROFILE_MARGIN = 1.75
"""Less than one folder of nearness: profiles are equally good matches, and a farther config is another setting."""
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
    nearest = best_of([match for match in stated if _configures(snapshot, match.other, subject)], _PROFILE_MARGIN)
    if not nearest or not _is_enough_for_a_warning(snapshot, subject, nearest[0]):
        return []
    if _is_made_from(subject, nearest[0].other) or _stands_in_for(snapshot, subject, nearest[0].other):
        return []
    sections = {other.claim.qualifiers[-1:] for other, _ in nearest}
    if len(sections) > 1 and not any(_shares_the_section(subject, other) for other, _ in nearest):
        return []  # Many parts have a key of this name, and the subject is in none of them.
    profiles = [other for other, evidence in stated if evidence.score >= nearest[0].score - _PROFILE_MARGIN]
    if any(agrees(snapshot, subject, other) for other in profiles if role_of(snapshot, other) is Role.OVERRIDE):
        return []
    return all_differ(
        snapshot, subject, [match for match in nearest if not is_sentinel(value_of(snapshot, match.other))]
    )


def _is_made_from(subject: Assertion, option: Assertion) -> bool:
    """`#define RATIO (RATIO_PERCENT / 100.0)` follows the option that it seems to contradict."""
    return len(option.key.words) > 1 and option.claim.name in (subject.claim.value or "")


def _stands_in_for(snapshot: Snapshot, subject: Assertion, option: Assertion) -> bool:
    """A header that repeats many of a build's options, names and values, is a profile for builds without it."""
    is_same_macro = option.file.format == "kconfig" and subject.claim.name == option.claim.name
    return is_same_macro and shared_settings(snapshot, subject.file, option.file).count(1) >= _MANY_OPTIONS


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
        if not is_other_code or holds_a_name(snapshot, other):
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


def _is_enough_for_a_warning(snapshot: Snapshot, subject: Assertion, match: Match) -> bool:
    """Names of texts, and of arguments, are used for many things: they need more evidence than a numeric constant."""
    own, theirs = value_of(snapshot, subject), value_of(snapshot, match.other)
    evidence = match.evidence
    is_c_switch = isinstance(theirs, Flag) and subject.file.format in ("c", "cpp", "shell")
    if type(own) is not type(theirs) and not (is_c_switch and evidence.weight >= DISTINCTIVE):
        return False
    if subject.key.is_generic and subject.key.core not in _QUANTITIES:
        return False
    if match.other.key.is_generic and (match.other.key.core in _LABELS or not evidence.is_whole):
        return False
    is_code_number = (subject.claim.value or "").startswith("0x")
    if subject.has(Trait.PREFIXED) and not evidence.is_whole and (evidence.weight <= DISTINCTIVE or is_code_number):
        return False
    if subject.claim.form == Form.ARGUMENT and not _shares_the_section(subject, match.other):
        return False
    if subject.claim.form == Form.ARGUMENT and subject.key.is_generic and not evidence.is_whole:
        return False
    if isinstance(own, Text) and f"/{match.other.file.path}".endswith(f"/{own.text}"):
        return False  # The constant names the config file.
    if isinstance(own, Text) and match.other.key.weight < DISTINCTIVE and not evidence.is_whole:
        return False
    if not match.other.is_stated and evidence.weight < DISTINCTIVE and not evidence.is_backed:
        return False  # Any two modules may have a `MAX_LIMIT` each.
    is_plain = subject.claim.form == Form.CONSTANT and isinstance(own, Number | Flag)
    return evidence.is_firm and (is_plain or evidence.is_backed or evidence.weight > DISTINCTIVE)


def _shares_the_section(subject: Assertion, entry: Assertion) -> bool:
    """`timeout=5` is passed to all sorts of things: it counts only in code that the key's section names."""
    section = next(filter(None, map(context_words, entry.claim.qualifiers[::-1])), None)
    return section is None or bool(section & (subject.words | set(subject.key.words)))


HARDCODED_VALUE = ComparingRule(
    name=Rule.HARDCODED_VALUE,
    severity=Severity.WARNING,
    summary="A value fixed in code differs from the configured one",
    manual=_MANUAL,
    contradictions=_contradicted_config,
    message=contradiction_message,
    fixes=value_fixes,
)
