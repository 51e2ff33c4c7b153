"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { steps, texts, textures, halvings } = data.build;
const draws = data.draws.map(([number, call, kind, step, seconds, limit, counters], place) =>
  ({ number, call, kind, step, seconds, limit, counters, place }));
const [list, slider, frame, veil, marks] = ["list", "slider", "frame", "veil", "marks"].map(byId);
const MARK = "#ff2bd6";

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
const milliseconds = seconds => `${(seconds * 1e3).toFixed(seconds < 1e-4 ? 4 : 3)} ms`;
const source = sprite => `data:image/png;base64,${sprite.png}`;

/** A sprite's picture, once it is decoded. */
function decoded(sprite) {
  sprite.ready ??= new Promise(resolve => {
    const image = Object.assign(new Image(), { src: source(sprite) });
    image.onload = image.onerror = () => resolve(image);
  });
  return sprite.ready;
}

// ---- The picture: each step lays the pixels that it changed over those of the steps before.

const layers = [{ size: data.build.size, changes: data.build.start }, ...steps];
let painted = 0;
let size = data.build.size;

async function paint(step) {
  const count = Math.min(step + 2, layers.length);
  const images = await Promise.all(layers.slice(0, count).map(layer => layer.changes && decoded(layer.changes)));
  if (step !== chosen.step) return;
  const context = frame.getContext("2d");
  for (painted = painted > count ? 0 : painted; painted < count; painted++) {
    const layer = layers[painted];
    if (layer.size) {
      size = layer.size;
      [frame.width, frame.height] = size.map(side => Math.ceil(side / 2 ** halvings));
    }
    if (layer.changes) context.drawImage(images[painted], layer.changes.x, layer.changes.y);
  }
  byId("stage").style.setProperty("--aspect", size[0] / size[1]);
  dimUndrawn(step, images);
  mark(steps[step], images[step + 1]);
  frame.dataset.draw = chosen.number;
}

/** Adds a step's triangles to the path of a canvas that spans the target. */
function outline(context, { outlines }) {
  const scale = context.canvas.width / size[0] / data.outlineSteps;
  const corner = at => [outlines[at] * scale, outlines[at + 1] * scale];
  for (let at = 0; at < outlines.length; at += 6) {
    context.moveTo(...corner(at));
    [at + 2, at + 4, at].forEach(next => context.lineTo(...corner(next)));
  }
}

/** A game that never clears draws over its last frame, which would hide how this one builds up. */
function dimUndrawn(step, images) {
  [veil.width, veil.height] = [frame.width, frame.height];
  const [context, done] = [veil.getContext("2d"), steps.slice(0, step + 1)];
  if (step >= steps.length - 1 || done.some(({ clears, size }) => clears || size)) return;
  context.fillRect(0, 0, veil.width, veil.height);
  context.globalCompositeOperation = "destination-out";
  done.forEach((earlier, index) => {
    if (earlier.changes) context.drawImage(images[index + 1], earlier.changes.x, earlier.changes.y);
    outline(context, earlier);
  });
  context.fill();
}

function mark(step, changes) {
  marks.width = Math.max(1, Math.round(frame.clientWidth * devicePixelRatio));
  marks.height = Math.max(1, Math.round(marks.width * size[1] / size[0]));
  const [context, wanted] = [marks.getContext("2d"), byId("mark").value];
  if (!step || wanted === "nothing") return;
  context.fillStyle = context.strokeStyle = MARK;
  if (wanted === "changes" && changes) {
    context.imageSmoothingEnabled = false;
    context.scale(marks.width / frame.width, marks.height / frame.height);
    context.drawImage(changes, step.changes.x, step.changes.y);
    context.globalCompositeOperation = "source-in";
    context.globalAlpha = 0.6;
    context.fillRect(0, 0, frame.width, frame.height);
  } else if (wanted === "triangles") {
    outline(context, step);
    context.stroke();
    context.globalAlpha = 0.18;
    context.fill();
  }
}

/** Lists the draws that changed a pixel of the target on show. */
async function showPixel(event) {
  const box = frame.getBoundingClientRect();
  const [x, y] = [(event.clientX - box.left) / box.width * frame.width, (event.clientY - box.top) / box.height * frame.height]
    .map(at => Math.max(0, Math.floor(at)));
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const [shown, found] = [String(size), []];
  let target = String(data.build.size);
  for (const [index, { size: resized, changes }] of steps.entries()) {
    target = resized ? String(resized) : target;
    if (target !== shown || !changes || x < changes.x || y < changes.y) continue;
    if (x >= changes.x + changes.width || y >= changes.y + changes.height) continue;
    probe.clearRect(0, 0, 1, 1);
    probe.drawImage(await decoded(changes), changes.x - x, changes.y - y);
    const draw = probe.getImageData(0, 0, 1, 1).data[3] && draws.findLast(draw => draw.step === index);
    if (draw) found.push(Object.assign(element("button", draw.number), { type: "button", onclick: () => choose(draw) }));
  }
  const place = `${x << halvings},${y << halvings}`;
  byId("pixel").replaceChildren(
    `Pixel ${place} was changed by ${found.length ? "" : "no "}draw `, ...found,
    element("br"), "For its texels, run ", element("code", `inspect`), " with ",
    element("code", `--frame ${data.frame} --pixel ${place}`));
}

// ---- The details.

/** The state at a step as a map from name to value, and the names that this step changed. */
function stateAt(step) {
  const lines = new Map();
  for (const { state } of steps.slice(0, step + 1)) {
    for (const [name, value] of state ?? []) value === null ? lines.delete(name) : lines.set(name, value);
  }
  const isFirst = steps.findIndex(({ state }) => state) === step;
  return [lines, new Set(isFirst ? [] : steps[step].state.map(([name]) => name))];
}

function showDetails(draw) {
  const step = steps[draw.step];
  const call = draw.call === null ? "" : `, call ${draw.call}`;
  byId("title").textContent = `Draw ${draw.number}${draw.kind === "draw" ? "" : ` (${draw.kind})`}${call}`;
  const facts = [`${milliseconds(draw.seconds)}, ${(100 * draw.seconds / data.seconds || 0).toFixed(1)}% of the frame`];
  if (draw.seconds > 0) facts.push(`limited by ${draw.limit}`);
  if (step?.state) facts.push(`triangles after culling and clipping: ${step.triangles}`);
  if (step && step.outlines.length / 6 < step.triangles) facts.push(`only ${step.outlines.length / 6} of them are marked`);
  byId("cost").textContent = facts.join("; ");
  byId("command").textContent = step ? texts[step.command] : "The log ends here.";

  const row = (name, ...cells) => element("tr", element("th", name), ...cells.map(cell => element("td", cell)));
  byId("counters").replaceChildren(...data.counters.flatMap(([path, one, many, title], index) =>
    draw.counters[index] ? Object.assign(row(path, draw.counters[index].toLocaleString("en"), draw.counters[index] === 1 ? one : many), { title }) : []));

  byId("state-section").hidden = !step?.state;
  if (step?.state) {
    const [lines, changed] = stateAt(draw.step);
    const sorted = [...lines].sort(([a], [b]) => texts[a] < texts[b] ? -1 : 1);
    byId("state").replaceChildren(...sorted.map(([name, value]) =>
      Object.assign(row(texts[name], texts[value]), { className: changed.has(name) ? "new" : "" })));
  }

  byId("textures").replaceChildren(...(step?.textures ?? []).map(([stage, description, picture]) => element("figure",
    Object.assign(new Image(), { src: source(textures[picture]), alt: `The texture of stage ${stage}` }),
    element("figcaption", `Stage ${stage}: ${texts[description]}`))));
}

// ---- The list of draws, and moving about in it.

let order = draws;
let chosen = null;
const longest = draws.reduce((most, draw) => Math.max(most, draw.seconds), Number.MIN_VALUE);
for (const draw of draws) {
  draw.row = element("div", ...[draw.number, draw.kind, milliseconds(draw.seconds)].map(text => element("span", text)));
  Object.assign(draw.row, { id: `row-${draw.place}`, role: "option", onclick: () => choose(draw) });
  draw.row.style.setProperty("--share", `${100 * draw.seconds / longest}%`);
}

function choose(draw) {
  chosen?.row.removeAttribute("aria-selected");
  chosen = draw;
  draw.row.ariaSelected = true;
  list.setAttribute("aria-activedescendant", draw.row.id);
  // Only the list scrolls: scrollIntoView would move the page too, away from the picture.
  const { offsetTop, offsetHeight } = draw.row;
  list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  slider.value = draw.place;
  slider.ariaValueText = `draw ${draw.number}`;
  showDetails(draw);
  paint(draw.step);
}

function move(by) {
  choose(order[Math.max(0, Math.min(order.length - 1, order.indexOf(chosen) + by))]);
}

function sortList() {
  order = byId("by-cost").checked ? draws.toSorted((a, b) => b.seconds - a.seconds) : draws;
  order.forEach(draw => list.append(draw.row));
}

const LIST_MOVES = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity };
document.onkeydown = event => {
  const by = { ArrowLeft: -1, ArrowRight: 1, ...(event.target === list || event.target === document.body) && LIST_MOVES }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("#slider, select")) return;
  event.preventDefault();
  move(by);
};
byId("previous").onclick = () => move(-1);
byId("next").onclick = () => move(1);
slider.max = draws.length - 1;
slider.oninput = () => choose(draws[slider.value]);
byId("by-cost").onchange = () => { sortList(); choose(order === draws ? chosen : order[0]); };
byId("mark").onchange = window.onresize = () => paint(chosen.step);
byId("stage").onclick = showPixel;

sortList();
choose(draws.at(-1));
