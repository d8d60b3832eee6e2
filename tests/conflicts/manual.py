"""Makes the table of rules in docs/rules.md. After changing a rule, run `python -m tests.conflicts.manual`."""

from ctx_lsp.analysis.conflicts.rules.listing import RULES
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs/rules.md"
START, END = "<!-- From the rules' own files: edit those. -->\n", "<!-- End of the rules. -->\n"


def current_page():
    rows = "".join(f"| `{rule.name}` | {rule.severity} | {rule.summary} |\n" for rule in RULES)
    before, _, rest = PAGE.read_text("utf-8").partition(START)
    table = f"| Rule | Severity | Fires when |\n|---|---|---|\n{rows}"
    return f"{before}{START}\n{table}\n{END}{rest.partition(END)[2]}"


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
