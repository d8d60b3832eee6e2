"""All rules. Those about keys are listed apart from the package, so that a hover imports none of them."""

from ctx_lsp.analysis.conflicts.rules import COMPARING_RULES, EDIT_RULES, PLATFORM_RULES
from ctx_lsp.analysis.conflicts.rules.invalid_value import INVALID_VALUE
from ctx_lsp.analysis.conflicts.rules.misread_value import MISREAD_VALUE
from ctx_lsp.analysis.conflicts.rules.undefined_symbol import UNDEFINED_SYMBOL
from ctx_lsp.analysis.conflicts.rules.unit_mismatch import UNIT_MISMATCH
from ctx_lsp.analysis.conflicts.rules.unread_key import UNREAD_KEY

KEY_RULES = (UNREAD_KEY, UNDEFINED_SYMBOL, INVALID_VALUE, MISREAD_VALUE, UNIT_MISMATCH)
RULES = (*EDIT_RULES, *COMPARING_RULES.values(), *PLATFORM_RULES, *KEY_RULES)
