"""The rules. Each is one object in one file, with its logic, message, fixes and manual entry."""

from ctx_lsp.analysis.conflicts.rules.default_mismatch import DEFAULT_MISMATCH
from ctx_lsp.analysis.conflicts.rules.hardcoded_value import HARDCODED_VALUE
from ctx_lsp.analysis.conflicts.rules.left_behind import LEFT_BEHIND
from ctx_lsp.analysis.conflicts.rules.must_match import MUST_MATCH
from ctx_lsp.analysis.conflicts.rules.stale_fallback import STALE_FALLBACK

COMPARING_RULES = {rule.name: rule for rule in (HARDCODED_VALUE, DEFAULT_MISMATCH, STALE_FALLBACK)}
EDIT_RULES = (LEFT_BEHIND,)
PLATFORM_RULES = (MUST_MATCH,)
