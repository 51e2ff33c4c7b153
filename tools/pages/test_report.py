"""The page of `replay` and `compare`."""

import base64
import csv
import io
import random
import re

import numpy
from PIL import Image
from playwright.sync_api import Locator, Page, expect

from pages.harness import PHONE, PageTest, leave_and_come_back

WINDOW = "Window(width: 64, height: 48)"
CLEAR = "Clear(color: (0.3, 0.5, 0.7, 1), depth: 1)"
# In clip coordinates: the top left quarter of the window.
QUARTER = "Draw(primitive: Quads, vertices: (position: [(-1, 0), (0, 0), (0, 1), (-1, 1)]))"
LONG_NAME = "a-card-with-a-name-that-goes-on-" * 6


def press(page: Page, group: str, name: str) -> None:
    page.get_by_role("group", name=group).get_by_role("button", name=name).first.press("Enter")


def sheet(page: Page) -> Locator:
    return page.locator(".sheet:visible")


def box(element: Locator) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    found = element.bounding_box()
    assert found is not None
    return found["x"], found["y"], found["width"], found["height"]


def picture(image: Locator) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode((image.get_attribute("src") or "").partition(",")[2])))


class LongRun(PageTest):
    """Of 600 frames, each of a clear and a quad, frame 401 has 200 quads."""

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        frames = (f"{CLEAR}, {f'{QUARTER},' * (200 if frame == 401 else 1)} Present()," for frame in range(600))
        (cls.folder / "private").mkdir()
        (cls.folder / "private/spike.ron").write_text(f"Log(commands: [{WINDOW}, {''.join(frames)}])")
        cls.fillrate(f"compare {cls.folder}/private/spike.ron --chip tnt --chip radeon-ddr --no-why --html a.html")

    def test_it_opens_at_the_slowest_frame_and_names_no_folder(self) -> None:
        page = self.open("a.html")
        expect(sheet(page)).to_have_attribute("data-frame", "401")
        expect(page.get_by_role("heading", level=1)).to_have_text("spike.ron")
        self.assertNotIn("private", page.content())

    def test_the_chart_has_the_peak_at_its_full_height(self) -> None:
        rows = csv.DictReader(io.StringIO(self.fillrate("replay private/spike.ron --chip tnt --csv -")))
        peak = 1e3 * max(float(row["seconds"]) for row in rows)
        page = self.open("a.html")
        top = float(page.locator(".y-tick").last.inner_text())
        path = page.locator("#time g path").first.get_attribute("d") or ""
        highest = min(float(y) for y in re.findall(r" (-?[\d.]+)", path))
        self.assertAlmostEqual(1 - highest / 1000, peak / top, places=3)

    def test_the_chart_chooses_the_frame_of_pictures_and_draws(self) -> None:
        page = self.open("a.html")
        page.locator('.column[data-first="282"]').click()
        expect(sheet(page)).to_have_attribute("data-frame", "299")
        expect(page.locator("#draws h2")).to_have_text("The costliest draws of frame 299", use_inner_text=True)
        expect(page.locator(".draws tbody tr:visible")).to_have_count(3)
        page.keyboard.press("End")
        expect(page.get_by_role("tooltip")).to_contain_text("Frame 59")
        page.keyboard.press("Enter")
        expect(sheet(page)).to_have_attribute("data-frame", "599")
        press(page, "Frame", "slowest")
        expect(page.locator(".draws tbody tr:visible")).to_have_count(25)

    def test_a_row_marks_what_it_covers(self) -> None:
        page = self.open("a.html")
        press(page, "Frame", "599")
        rows = page.locator(".draws tbody tr:visible")
        rows.filter(has_text="draw").click()
        for mark in [*sheet(page).locator(".mark").all(), page.locator("#preview .mark")]:
            expect(mark).to_have_attribute("viewBox", "0 -0.5 8 6")
            expect(mark.locator("path")).to_have_attribute("d", "M0 0h4M0 1h4M0 2h4")
        self.assertEqual(box(sheet(page).locator(".mark").first), box(sheet(page).locator("img").first))
        rows.filter(has_text="present").click()
        expect(page.locator("#preview")).to_contain_text("marks nothing")
        page.keyboard.press("Home")
        expect(rows.first).to_have_attribute("aria-current", "true")
        page.keyboard.press("Escape")
        expect(page.locator("#preview .mark path")).to_have_attribute("d", "")

    def test_zoom_shows_one_spot_of_every_card_side_by_side(self) -> None:
        page = self.open("a.html", PHONE)
        viewports, images = sheet(page).locator(".viewport"), sheet(page).locator("img")
        _, _, width, height = box(viewports.first)
        viewports.first.click(position={"x": width * 16.5 / 64, "y": height * 30.5 / 48})
        expect(page.locator("#spot")).to_contain_text("pixel 16,30")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#spot")).to_contain_text("pixel 20,30")
        self.assertEqual(box(viewports.nth(0))[1], box(viewports.nth(1))[1])
        for chip in range(2):
            (left, _, width, _), (x, _, whole, _) = box(viewports.nth(chip)), box(images.nth(chip))
            self.assertAlmostEqual(whole / width, 4, places=2)
            self.assertEqual(int(64 * (left + width / 2 - x) / whole), 20)
            expect(images.nth(chip)).to_have_css("image-rendering", "pixelated")
        page.keyboard.press("Escape")
        self.assertEqual(box(images.first), box(viewports.first))

    def test_boxes_agree_with_their_lines_after_back(self) -> None:
        page = self.open("a.html")
        page.get_by_role("checkbox", name="tnt").press("Space")
        leave_and_come_back(page)
        expect(page.get_by_role("checkbox", name="tnt")).not_to_be_checked()
        expect(page.locator("#time g").first).to_have_attribute("hidden", "")

    def test_a_tip_follows_the_focus_out_of_sight_until_escape(self) -> None:
        page = self.open("a.html")
        page.locator("#counters").get_by_text("Total", exact=True).focus()
        expect(page.get_by_role("tooltip")).to_have_text("All traffic to and from video memory.")
        expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        expect(page.get_by_role("tooltip")).to_be_hidden()


class Features(PageTest):
    def test_rejected_counts_early_z_and_a_card_without_any_says_so(self) -> None:
        log = "scene:overdraw,frames=1,layers=4,order=front-to-back,width=64,height=48"
        self.fillrate(f"compare {log} --chip tnt --chip tnt,early_z=true --set core_mhz=175 --no-why --html a.html")
        page = self.open("a.html")
        expect(page.locator(".card h3").first).to_have_text("tnt with core_mhz=175")
        press(page, "View", "Rejected")
        figures = sheet(page).locator("figure")
        expect(figures.first).to_contain_text("neither hierarchical nor early Z")
        expect(figures.last).to_contain_text("75.0% of the fragments")
        self.assertNotEqual(picture(figures.last.locator("img")).getpixel((0, 0)), (0, 0, 0))
        press(page, "Chip", "early_z")
        column = page.locator(".draws th:visible").all_inner_texts().index("Rejected") + 1
        cells = page.locator(f".draws td:nth-child({column}):visible").all_inner_texts()
        self.assertEqual(sum(int(cell.replace(",", "")) for cell in cells), 3 * 64 * 48)


class Reduced(PageTest):
    """Noise does not compress, so two frames of it on three chips must be reduced."""

    def test_figures_are_of_the_full_pictures(self) -> None:
        size = (800, 600)
        Image.frombytes("RGB", size, random.Random(1).randbytes(3 * size[0] * size[1])).save(self.folder / "noise.bmp")
        rect = f"width: {size[0]}, height: {size[1]}"
        noise = f'Copy(from: Image(file: "noise.bmp"), rect: ({rect}), to: Surface(0))'
        # Its corners lie between half pixels, so coarser positions shift its colours.
        corners = "[(-0.9994, -0.9993), (0.9006, -0.7007), (0.0006, 0.9993)]"
        shade = f"Draw(vertices: (position: {corners}, color: [(1, 0, 0), (0, 1, 0), (0, 0, 1)]))"
        (self.folder / "a.ron").write_text(f"Log(commands: [Window({rect}), {f'{noise}, {shade}, Present(),' * 2}])")
        chips = "--chip tnt --chip tnt,raster.subpixel_bits=1 --chip tnt2"
        self.fillrate(f"compare a.ron {chips} --no-why --html a.html --png shots")
        page = self.open("a.html")
        expect(sheet(page)).to_contain_text("reduced")
        folders = ["tnt", "tnt,raster.subpixel_bits=1"]
        first, second = (numpy.array(Image.open(self.folder / "shots" / it / "frame-0001.png")) for it in folders)
        share = (first != second).any(axis=2).mean()
        self.assertGreater(share, 0.005)
        expect(sheet(page).locator(".difference").first).to_contain_text(f"{100 * share:.1f}% of pixels differ")


class EightChips(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        chips = " ".join(f"--chip tnt,name=ms{ms},host.frame_ms={ms}" for ms in [40, 10, 70, 20, 30, 60, 50])
        cls.fillrate(f"compare scene:z-order --size 32x24 {chips} --chip tnt,name={LONG_NAME} --html a.html")

    def test_they_are_ranked_and_each_row_opens(self) -> None:
        page = self.open("a.html")
        names = [re.split(r"[\s,]", text)[1] for text in page.locator(".rank .name").all_inner_texts()]
        self.assertEqual(names, [LONG_NAME, *(f"ms{ms}" for ms in range(10, 80, 10))])
        self.assertLessEqual(page.locator(".prose p:visible").count(), 3)
        page.locator(".rank summary").last.press("Enter")
        expect(page.locator(".rank").last.locator(".waterfall")).to_be_visible()

    def test_a_wide_table_keeps_its_labels_and_a_long_name_hides_no_figure(self) -> None:
        page = self.open("a.html", PHONE)
        for summary in page.locator("summary").all():
            summary.click()
        self.assert_fits_window(page)
        for table in [page.locator(selector).first for selector in ["#counters .scroll", "#chips .scroll"]]:
            cells = table.locator("tbody tr").first.locator("td")
            cells.nth(8).evaluate("cell => cell.scrollIntoView({block: 'center', inline: 'end'})")
            for cell in [cells.first, cells.nth(8)]:
                expect(cell).to_be_in_viewport(ratio=0.95)
            self.assertLessEqual(box(cells.first)[0] + box(cells.first)[2], box(cells.nth(8))[0] + 1)
