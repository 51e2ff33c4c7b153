"""The page of `sweep`."""

import csv
import io
from typing import ClassVar
from xml.etree import ElementTree

from playwright.sync_api import Page, expect

from pages.harness import PHONE, PageTest, leave_and_come_back

SVG = "{http://www.w3.org/2000/svg}"


def texts(page: Page, selector: str) -> list[str]:
    return page.locator(f"#chart {selector}").all_text_contents()


def numbers(page: Page, selector: str, attribute: str) -> list[float]:
    return [float(found.get_attribute(attribute) or "nan") for found in page.locator(f"#chart {selector}").all()]


class Grid(PageTest):
    """Three buffers of 320x320 take 0.6 MiB at 16 bits and 1.2 MiB at 32, which the small card lacks."""

    rows: ClassVar[list[dict[str, str]]]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (cls.folder / "private").mkdir()
        cls.fillrate("convert scene:overdraw,frames=1,layers=2 private/layers.frlog")
        chips = "--chip tnt --chip radeon-ddr,memory.size_mb=1,name=small --chip geforce2-gts --set core_mhz=175"
        grid = "--vary size=64x48,320x320 --vary color_bits=16,32"
        output = cls.fillrate(f"sweep {cls.folder}/private/layers.frlog {chips} {grid} --csv - --html grid.html")
        cls.rows = list(csv.DictReader(io.StringIO(output)))

    def choose(self, page: Page, size: str, bits: str) -> list[dict[str, str]]:
        """Shows one mode, and gives its rows, fastest first."""
        page.get_by_role("combobox", name="size").select_option(label=size)
        page.get_by_role("combobox", name="color_bits").select_option(label=bits)
        rows = [row for row in self.rows if (row["size"], row["color_bits"]) == (size, bits)]
        return sorted(rows, key=lambda row: -float(row["fps"]))

    def test_it_says_how_it_was_run_and_names_no_folder(self) -> None:
        page = self.open("grid.html")
        for words in ["layers.frlog", "tnt,core_mhz=175", "64x48, 320x320", "pentium3-800", "textures are 16-bit too"]:
            expect(page.locator("#conditions")).to_contain_text(words)
        self.assertNotIn("private", page.content())

    def test_bars_are_sorted_to_scale_and_have_their_ranges(self) -> None:
        page = self.open("grid.html")
        expect(page.locator("#chart .result")).to_have_count(12)
        rows = self.choose(page, "320x320", "16")
        widths = numbers(page, ".result rect", "width")
        for row, width, words in zip(rows, widths, texts(page, ".result"), strict=True):
            self.assertTrue(words.startswith(row["chip"]), words)
            self.assertIn(f"({float(row['fps_low']):,.1f} to {float(row['fps_high']):,.1f})", words)
            self.assertAlmostEqual(width / widths[0], float(row["fps"]) / float(rows[0]["fps"]), places=3)
        expect(page.locator("#chart .range")).to_have_count(3)

    def test_a_mode_that_does_not_fit_has_no_bar(self) -> None:
        page = self.open("grid.html")
        self.choose(page, "320x320", "32")
        expect(page.locator("#chart .result rect")).to_have_count(2)
        self.assertRegex(texts(page, ".result")[-1], "^small.*n/a$")

    def test_keys_choose_the_axes_and_back_keeps_chart_and_form_alike(self) -> None:
        page = self.open("grid.html")
        page.get_by_role("combobox", name="Drawn as").press("ArrowDown")
        self.assertEqual(texts(page, ".stop"), ["64x48", "320x320"])
        expect(page.locator("#chart .line")).to_have_count(6)
        page.locator("#chart [data-tip]").first.press("ArrowRight")
        expect(page.get_by_role("tooltip")).to_contain_text("size: 320x320")
        leave_and_come_back(page)
        expect(page.get_by_role("combobox", name="Drawn as")).to_have_value("lines")
        expect(page.locator("#chart .line")).to_have_count(6)

    def test_a_saved_chart_stands_alone(self) -> None:
        page = self.open("grid.html")
        self.choose(page, "320x320", "32")
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as SVG").press("Enter")
        svg = ElementTree.parse(download.value.path()).getroot()
        self.assertEqual(len(svg.findall(f"{SVG}g/{SVG}rect")), 2)
        for words in ["layers.frlog", "size=320x320", "core_mhz=175", "pentium3-800", "does not fit", "Estimated"]:
            self.assertIn(words, " ".join(svg.itertext()))

    def test_it_fits_a_phone(self) -> None:
        page = self.open("grid.html", PHONE)
        self.assert_fits_window(page)
        ends = page.locator("#chart text").evaluate_all("texts => texts.map(it => it.getBBox().x + it.getBBox().width)")
        self.assertLessEqual(max(ends), numbers(page, "svg", "width")[0] + 1)


class Axes(PageTest):
    def gaps(self, vary: str) -> list[float]:
        """The distances between the points of a line, in units of the first."""
        self.fillrate(f"sweep scene:z-order,frames=1 --size 16x16 --vary {vary} --html a.html")
        places = numbers(self.open("a.html"), "circle", "cx")
        return [round((b - a) / (places[1] - places[0]), 2) for a, b in zip(places, places[1:], strict=False)]

    def test_values_that_double_are_evenly_spaced(self) -> None:
        self.assertEqual(self.gaps("cache.texture_bytes=2048,4096,8192,32768"), [1, 1, 2])

    def test_other_numbers_are_to_scale(self) -> None:
        self.assertEqual(self.gaps("core_mhz=100,120,180"), [1, 3])
