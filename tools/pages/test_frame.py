"""The page of `inspect --html`."""

from playwright.sync_api import Page, expect

from pages.harness import PHONE, PageTest

# Draw 0 uploads, 1 clears to blue, 2 paints the left half red, 3 paints the top half with a green texture, 4 presents.
LOG = """Log(commands: [
    Window(width: 64, height: 48),
    Texture(id: 7, format: Rgba8888, image: (rows: ["00ff00"])),
    Call(10), Clear(color: (0, 0, 1, 1)),
    Call(20), Draw(primitive: Quads, space: Window, vertices: (
        position: [(0, 0), (0, 48), (32, 48), (32, 0)], color: [(1, 0, 0)])),
    Stages([(texture: 7)]), AlphaTest(reference: 9),
    Call(30), Draw(primitive: Quads, space: Window, vertices: (position: [(0, 0), (0, 24), (64, 24), (64, 0)])),
    Call(40), Present(),
])"""
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
# Shares of the picture's width and height, away from every edge.
TOP_LEFT, BOTTOM_LEFT, BOTTOM_RIGHT = (0.1, 0.2), (0.1, 0.7), (0.8, 0.7)


def pixel(page: Page, canvas: str, place: tuple[float, float]) -> list[int]:
    read = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
    rgba: list[int] = page.locator(canvas).evaluate(read, list(place))
    return rgba


def colors_after(page: Page, draw: int) -> list[list[int]]:
    expect(page.locator("#frame")).to_have_attribute("data-draw", str(draw))
    return [pixel(page, "#frame", place)[:3] for place in (TOP_LEFT, BOTTOM_LEFT, BOTTOM_RIGHT)]


class Frame(PageTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (cls.folder / "a.ron").write_text(LOG)
        cls.fillrate("inspect a.ron --html a.html")

    def test_the_keys_take_the_frame_apart_and_build_it_up(self) -> None:
        page = self.open("a.html")
        self.assertEqual(colors_after(page, 4), [GREEN, RED, BLUE])
        for key, draw, colors in [
            ("ArrowLeft", 3, [GREEN, RED, BLUE]),
            ("ArrowLeft", 2, [RED, RED, BLUE]),
            ("ArrowUp", 1, [BLUE, BLUE, BLUE]),
            ("ArrowRight", 2, [RED, RED, BLUE]),
            ("End", 4, [GREEN, RED, BLUE]),
        ]:
            page.keyboard.press(key)
            self.assertEqual(colors_after(page, draw), colors)

    def test_a_draw_shows_what_it_covers(self) -> None:
        page = self.open("a.html")
        page.get_by_role("listbox").get_by_role("option").nth(2).click()
        colors_after(page, 2)
        for mark in ["triangles", "changes"]:
            page.locator("#mark").select_option(mark)
            self.assertEqual([pixel(page, "#marks", at)[3] > 0 for at in (BOTTOM_LEFT, BOTTOM_RIGHT)], [True, False])

    def test_a_draw_shows_its_cost_state_and_textures(self) -> None:
        page = self.open("a.html")
        page.get_by_role("button", name="Previous").click()
        expect(page.locator("#title")).to_have_text("Draw 3, call 30")
        expect(page.locator("#counters tr", has_text="fragments.written")).to_contain_text(f"{64 * 24:,}")
        expect(page.locator("#state .new", has_text="alpha_test")).to_contain_text("reference: 9")
        expect(page.locator("#textures")).to_contain_text("Stage 0: texture 7, 1x1 Rgba8888")
        page.get_by_role("button", name="Previous").click()
        expect(page.locator("#state tr", has_text="alpha_test")).to_contain_text("off")
        expect(page.locator("#textures img")).to_have_count(0)

    def test_a_click_lists_the_draws_of_a_pixel(self) -> None:
        page = self.open("a.html")
        colors_after(page, 4)
        size = page.locator("#frame").evaluate("c => c.clientWidth / 64")
        page.locator("#stage").click(position={"x": 5.5 * size, "y": 40.5 * size})
        expect(page.locator("#pixel")).to_contain_text("--frame 0 --pixel 5,40")
        expect(page.locator("#pixel button")).to_have_text(["1", "2"])
        page.locator("#pixel button").first.click()
        self.assertEqual(colors_after(page, 1), [BLUE, BLUE, BLUE])

    def test_the_costliest_draw_can_come_first(self) -> None:
        page = self.open("a.html")
        page.get_by_label("Costliest first").check()
        times = [float(text.split()[0]) for text in page.locator("#list span:last-child").all_inner_texts()]
        self.assertEqual(times, sorted(times, reverse=True))
        expect(page.locator("#list > div").first).to_have_attribute("aria-selected", "true")

    def test_what_is_left_of_the_last_frame_is_dimmed(self) -> None:
        (self.folder / "b.ron").write_text(LOG.replace("Call(20),", "Present(),"))
        self.fillrate("inspect b.ron --frame 1 --html b.html")
        page = self.open("b.html")
        page.keyboard.press("Home")
        self.assertEqual(colors_after(page, 0), [RED, RED, BLUE])
        self.assertEqual([pixel(page, "#veil", at)[3] for at in (BOTTOM_LEFT, BOTTOM_RIGHT)], [0, 255])

    def test_it_fits_a_phone(self) -> None:
        self.assert_fits_window(self.open("a.html", PHONE))
