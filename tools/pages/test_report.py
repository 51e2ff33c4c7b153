"""The page of `replay` and `compare`."""

from playwright.sync_api import expect

from pages.harness import PHONE, PageTest


class TwoChips(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.fillrate("compare scene:overdraw,frames=3,width=64,height=48 --chip tnt --chip radeon-ddr --html a.html")

    def test_a_key_chooses_the_view(self) -> None:
        page = self.open("a.html")
        page.get_by_role("button", name="Overdraw").press("Enter")
        expect(page.locator("#frames [data-view]:visible")).to_have_attribute("data-view", "overdraw")

    def test_it_fits_a_phone(self) -> None:
        self.assert_fits_window(self.open("a.html", PHONE))
