const one = (selector, root = document) => root.querySelector(selector);

for (const box of all("[data-line]")) {
  const line = all("#time g")[box.dataset.line];
  const follow = () => line.toggleAttribute("hidden", !box.checked);
  box.addEventListener("change", follow);
  onFormsRestored(follow);
}
all("[data-roving]").forEach(rove);

// What the reader has chosen: a frame, a view, a chip and a zoom by their buttons, the middle of the zoomed part in
// shares of the picture, and a row of the table of draws.
const buttons = all(".choices button");
const pressed = buttons.filter((button) => button.getAttribute("aria-pressed") === "true");
const state = { ...Object.fromEntries(pressed.map(({ name, value }) => [name, value])), x: 0.5, y: 0.5, row: null };
const pictured = buttons.filter(({ name }) => name === "frame").map(({ value }) => Number(value));
const sheetOf = (view) => one(`.sheet[data-frame="${state.frame}"][data-view="${view}"]`);

function choose(change) {
  Object.assign(state, change);
  for (const button of buttons) button.setAttribute("aria-pressed", button.value === String(state[button.name]));
  for (const part of all("[data-frame], [data-chip]")) {
    part.hidden = ["frame", "view", "chip"].some((name) => name in part.dataset && part.dataset[name] !== String(state[name]));
  }
  if (!pictured.length) return;
  if (state.row?.closest("[hidden]")) state.row = null;
  all("canvas:not([width])", sheetOf(state.view)).forEach(drawDifference);
  showPins();
  showZoom();
  showDraw();
}
for (const button of buttons) button.addEventListener("click", () => choose({ [button.name]: button.value }));

// The time chart

const columns = all("#time .column");
const columnOf = (frame) => columns.findLast((column) => column.dataset.first <= frame);

function showPins() {
  for (const column of columns) column.classList.remove("pictured", "current");
  for (const frame of pictured) columnOf(frame).classList.add("pictured");
  columnOf(Number(state.frame)).classList.add("current");
}

for (const column of pictured.length ? columns : []) {
  const distance = (frame) => Math.abs(frame - column.dataset.peak);
  column.addEventListener("click", () => choose({ frame: pictured.toSorted((a, b) => distance(a) - distance(b))[0] }));
}

// Zoom, which is the same on every picture

const [FIRST_ZOOM, MAX_ZOOM] = [4, 16];

function showZoom() {
  const [zoom, section] = [Number(state.zoom), one("#pictures")];
  for (const axis of ["x", "y"]) state[axis] = Math.min(Math.max(state[axis], 0.5 / zoom), 1 - 0.5 / zoom);
  for (const name of ["zoom", "x", "y"]) section.style.setProperty(`--${name}`, state[name]);
  section.classList.toggle("zoomed", zoom > 1);
  const pixel = (share, side) => Math.floor(share * sheetOf(state.view).style.getPropertyValue(side));
  one("#spot").textContent =
    zoom > 1
      ? `Centred on pixel ${pixel(state.x, "--width")},${pixel(state.y, "--height")}. A click or the arrow keys move; Escape zooms out.`
      : "Click a picture, or press Enter on it, to zoom in on the same spot of each.";
}

for (const viewport of all(".viewport")) {
  const zoomedIn = () => (state.zoom > 1 ? state.zoom : FIRST_ZOOM);
  viewport.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width, height } = viewport.firstElementChild.getBoundingClientRect();
    choose({ zoom: zoomedIn(), x: (clientX - left) / width, y: (clientY - top) / height });
  });
  viewport.addEventListener("keydown", (event) => {
    const { x, y, zoom } = state;
    const step = 0.25 / zoom;
    const moves = { ArrowLeft: { x: x - step }, ArrowRight: { x: x + step }, ArrowUp: { y: y - step }, ArrowDown: { y: y + step } };
    const zooms = { Enter: zoomedIn(), Escape: 1, "+": Math.min(2 * zoom, MAX_ZOOM), "-": Math.max(zoom / 2, 1) };
    const change = event.key in zooms ? { zoom: zooms[event.key] } : zoom > 1 && moves[event.key];
    if (!change || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    choose(change);
  });
}

// The chosen draw

function showDraw() {
  const { box = "0 0 1 1", path = "" } = state.row?.dataset ?? {};
  for (const row of all("#draws [aria-current]")) row.removeAttribute("aria-current");
  state.row?.setAttribute("aria-current", true);
  for (const mark of [...all(".mark", sheetOf(state.view)), one("#preview .mark")]) {
    mark.setAttribute("viewBox", box);
    mark.firstElementChild.setAttribute("d", path);
  }
  const [preview, { src }] = [one("#preview img"), all("img", sheetOf("color"))[state.chip]];
  if (preview.src !== src) preview.src = src;
  const draw = `Draw ${state.row?.cells[0].textContent}`;
  one("#preview figcaption").textContent = !state.row
    ? "Choose a row to mark what it covers."
    : path
      ? `${draw} reaches the marked blocks, with hidden fragments or visible ones.`
      : `${draw} marks nothing in the window.`;
}

for (const row of all(".draws tbody tr")) row.addEventListener("focus", () => choose({ row }));
one("#draws")?.addEventListener("keydown", ({ key }) => key === "Escape" && choose({ row: null }));

// Differences are drawn here: stored as pictures, their dither noise would double the size of the page.
async function drawDifference(canvas) {
  const GAIN = 4;
  const images = all("img", canvas.closest(".pictures"));
  const pair = [images[0], images[canvas.dataset.against]];
  await Promise.all(pair.map((image) => image.decode()));
  Object.assign(canvas, { width: pair[0].naturalWidth, height: pair[0].naturalHeight });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  const [first, second] = pair.map((image) => {
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, canvas.width, canvas.height);
  });
  second.data.set(second.data.map((value, at) => (at % 4 === 3 ? value : GAIN * Math.abs(value - first.data[at]))));
  context.putImageData(second, 0, 0);
}

choose({});
