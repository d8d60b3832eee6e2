import pytest
from playwright.sync_api import expect

from tests.ui.visiting import visit

pytestmark = pytest.mark.external


def test_the_table_narrows_to_unread_unset_and_undocumented_keys(page, firmware):
    firmware.write('//- .env\nOLD_GRANARY=east\n//- mill.py\nstone = os.environ["MILL_STONE"]\n')
    visit(page, "#settings")
    for label, shown, hidden in [
        ("Unread", "OLD_GRANARY", "MILL_STONE"),
        ("Unset", "MILL_STONE", "OLD_GRANARY"),
        ("Undocumented", "MILL_STONE", "OLD_GRANARY"),
    ]:
        page.get_by_role("button", name=label).click()
        expect(page.locator(".count")).to_contain_text(f"{label.lower()} setting")
        expect(page.locator("tbody")).to_contain_text(shown)
        expect(page.locator("tbody")).not_to_contain_text(hidden)
