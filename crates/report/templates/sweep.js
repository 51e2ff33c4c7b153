const { dimensions, runs, caption } = JSON.parse(document.getElementById("data").textContent);
const [form, holder] = [document.getElementById("axes"), document.getElementById("chart")];
const fields = form.elements;

// The first dimension is the log, and those after the chip were varied.
const CHIP = 1;
const COLORS = ["#3b7ddd", "#e8743b", "#19a979", "#9b63d6", "#d9558f", "#c59b12", "#14a3b8", "#7f8896"];
const DASHES = ["none", "8 6", "1 5"];
const MAX_LINES = COLORS.length * DASHES.length;
const MAX_BARS = 400;
const SAVED_WIDTH = 860;
const [MUTED, BOLD] = [{ opacity: 0.7 }, { "font-weight": "bold" }];
const NO_ROOM = "n/a";

// `range` gives the ends of a figure's likely range. Traffic is counted, and has none.
// A sample's error is known only for the mean time, and so for the figures that are `fromMeanTime`.
const rateRange = (value, [low, high]) => [value * low, value * high];
const FIGURES = {
  fps: { title: "Frames a second", moreIsBetter: true, fromMeanTime: true, range: rateRange },
  lowest: { title: "Frames a second in the slowest frame", moreIsBetter: true, range: rateRange },
  milliseconds: { title: "Milliseconds a frame", fromMeanTime: true, range: (value, [low, high]) => [value / high, value / low] },
  megabytes: { title: "Megabytes of memory traffic a frame" },
};

const brief = (number) =>
  number.toLocaleString("en", number < 10 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const valueOf = (run, dimension) => dimensions[dimension].values[run.at[dimension]];

// The run's values in some dimensions. Logs and chips need no name before them.
function describe(run, indices) {
  const name = (index) => (index > CHIP ? `${dimensions[index].name}=` : "");
  return indices.map((index) => name(index) + valueOf(run, index)).join(", ");
}

// A run's figure, its range, and the words for both. A run with no figure to show has a value of null.
function read(run, figure) {
  const value = run.fits ? run[figure] : null;
  if (value === null) return { run, value, top: 0, words: run.fits ? "no frames" : NO_ROOM };
  const ends = FIGURES[figure].range?.(value, run.range);
  const range = ends?.every(Number.isFinite) ? ends : undefined;
  const sample = run.sample && `(${FIGURES[figure].fromMeanTime ? run.sample : "sample"})`;
  const loading = run.loading && `(${run.loading})`;
  const words = [brief(value), range && `(${range.map(brief).join(" to ")})`, sample, loading, run.caveat].filter(Boolean).join(" ");
  return { run, value, range, top: range?.[1] ?? value, words };
}

// The readings by their values in some dimensions, each group with its name.
function grouped(readings, indices) {
  const order = (a, b) => indices.reduce((found, index) => found || a.run.at[index] - b.run.at[index], 0);
  const groups = new Map();
  for (const reading of [...readings].sort(order)) {
    const name = describe(reading.run, indices);
    (groups.get(name) ?? groups.set(name, []).get(name)).push(reading);
  }
  return [...groups];
}

function drawBars(drawing, readings, axis, others, figure) {
  const [THICKNESS, GAP] = [16, 8];
  const shown = grouped(readings, others).flatMap(([, members]) => members).slice(0, MAX_BARS);
  const nameWidth = Drawing.widest(shown.map(({ run }) => valueOf(run, axis))) + GAP;
  const wordsWidth = Drawing.widest(shown.map(({ words }) => words)) + GAP;
  const room = drawing.right - drawing.left;
  const beside = nameWidth + wordsWidth < 0.6 * room;
  const start = drawing.left + (beside ? nameWidth : 0);
  const scale = (beside ? room - nameWidth - wordsWidth : room) / (Math.max(...shown.map(({ top }) => top)) || 1);

  // Figures with a caveat cannot be ranked, so they follow the rest.
  const standing = ({ run, value }) => (value === null ? 2 : run.caveat ? 1 : 0);
  const bestFirst = (a, b) => standing(a) - standing(b) || (FIGURES[figure].moreIsBetter ? -1 : 1) * (a.value - b.value);
  for (const [name, members] of grouped(shown, others)) {
    drawing.y += 12;
    if (name) drawing.paragraph(name, BOLD);
    for (const { run, value, range, top, words } of members.sort(bestFirst)) {
      const parent = drawing.add("g", { class: "result" });
      drawing.y += 4;
      if (!beside) drawing.paragraph(`${valueOf(run, axis)}: ${words}`, { parent });
      const middle = drawing.y + THICKNESS / 2;
      if (beside) {
        drawing.text(valueOf(run, axis), start - GAP, middle, { "text-anchor": "end" }, parent);
        drawing.text(words, start + top * scale + (top ? GAP : 0), middle, value === null ? MUTED : {}, parent);
      }
      if (value !== null) {
        const paint = { fill: COLORS[run.at[axis] % COLORS.length], "fill-opacity": run.caveat ? 0.35 : 1 };
        drawing.add("rect", { x: start, y: drawing.y, width: value * scale, height: THICKNESS, rx: 2, ...paint }, parent);
      }
      if (range) {
        const [low, high] = range.map((end) => (start + end * scale).toFixed(1));
        const d = `M${low} ${middle - 4}v8m0 -4H${high}m0 -4v8`;
        drawing.add("path", { class: "range", d, fill: "none", stroke: "currentColor", ...MUTED }, parent);
      }
      if (beside || value !== null) drawing.y += THICKNESS;
    }
  }
  return shown.length < readings.length ? `The first ${MAX_BARS} of ${readings.length} bars are drawn.` : "";
}

// Where each value of a dimension lies along the axis, from 0 to 1. Words are spaced evenly.
function spacing(values, wish) {
  const scaled = (places) => {
    const [least, most] = [Math.min(...places), Math.max(...places)];
    return places.map((place) => (most > least ? (place - least) / (most - least) : 0.5));
  };
  const numbers = values.map(Number);
  if (!numbers.every(Number.isFinite)) return { places: scaled(values.map((_, index) => index)) };
  const sorted = [...numbers].sort((a, b) => a - b);
  const ratios = sorted.slice(1).map((number, index) => number / sorted[index]);
  // Doubling, with perhaps a step such as 48 between 32 and 64, and unlike 1, 2, 3, 4.
  const doubles = ratios.length > 1 && ratios.at(-1) >= 1.3 && 2 * ratios.filter((ratio) => ratio >= 1.9).length > ratios.length;
  const logarithmic = sorted[0] > 0 && (wish === "automatic" ? doubles : wish === "logarithmic");
  return { places: scaled(logarithmic ? numbers.map(Math.log) : numbers), logarithmic };
}

// Multiples of 1, 2 or 5 times a power of ten, from zero to at least `highest`.
function ticks(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  const step = power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= 0.999 * highest);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => index * step);
}

function drawLines(drawing, readings, axis, others) {
  const HEIGHT = 300;
  const groups = grouped(readings, others);
  const lines = groups.slice(0, MAX_LINES);
  const { name, values } = dimensions[axis];
  const { places, logarithmic } = spacing(values, fields.spacing.value);
  const levels = ticks(Math.max(...lines.flatMap(([, members]) => members.map(({ top }) => top))) || 1);
  const labels = levels.map((level) => level.toLocaleString("en", { maximumSignificantDigits: 3 }));
  const left = drawing.left + Drawing.widest(labels) + 8;
  const [top, inset] = [drawing.y + 20, Math.min(Drawing.widest(values) / 2 + 2, (drawing.right - left) / 4)];
  const x = (index) => left + inset + places[index] * (drawing.right - left - 2 * inset);
  const y = (value) => top + HEIGHT * (1 - value / levels.at(-1));

  levels.forEach((level, index) => {
    drawing.add("path", { d: `M${left} ${y(level)}H${drawing.right}`, stroke: "currentColor", opacity: 0.15 });
    drawing.text(labels[index], left - 8, y(level), { "text-anchor": "end", ...MUTED });
  });
  const stops = values.map((_, index) => index).sort((a, b) => places[a] - places[b]);
  let free = -Infinity;
  for (const stop of stops) {
    const half = Drawing.measure(values[stop]) / 2 + 4;
    if (x(stop) - half < free) continue;
    drawing.text(values[stop], x(stop), top + HEIGHT + 14, { class: "stop", "text-anchor": "middle", ...MUTED });
    free = x(stop) + half;
  }
  const title = logarithmic ? `${name} (logarithmic)` : name;
  drawing.text(title, (left + drawing.right) / 2, top + HEIGHT + 34, { "text-anchor": "middle", ...MUTED });
  drawing.y = top + HEIGHT + 48;

  const tips = stops.map((stop) => `${name}: ${values[stop]}`);
  lines.forEach(([label, members], index) => {
    const color = COLORS[index % COLORS.length];
    const stroke = { fill: "none", stroke: color, "stroke-width": 2, "stroke-linecap": "round" };
    const dashed = { ...stroke, "stroke-dasharray": DASHES[Math.floor(index / COLORS.length)] };
    const atStop = new Map(members.map((reading) => [reading.run.at[axis], reading]));
    let [d, pen] = ["", "M"];
    stops.forEach((stop, place) => {
      const { run, value = null, range, words } = atStop.get(stop) ?? {};
      if (words) tips[place] += `\n${label ? `${label}: ` : ""}${words}`;
      if (value !== null) {
        d += `${pen}${x(stop).toFixed(1)} ${y(value).toFixed(1)}`;
        if (range) drawing.add("path", { d: `M${x(stop)} ${y(range[0])}V${y(range[1])}`, ...stroke, opacity: 0.3 });
        drawing.add("circle", { cx: x(stop), cy: y(value), r: 3, ...stroke, fill: run.caveat ? "#fff" : color });
      }
      pen = value === null ? "M" : "L";
    });
    drawing.add("path", { class: "line", d, ...dashed });

    const marked = (mark, test) => {
      const at = members.filter(test).map(({ run }) => valueOf(run, axis));
      return at.length ? `${mark} at ${at.length > 4 ? `${at.length} points` : at.join(", ")}` : "";
    };
    const caveats = [...new Set(members.map(({ run }) => run.caveat))].filter(Boolean);
    const marks = caveats.map((caveat) => marked(caveat, ({ run }) => run.fits && run.caveat === caveat));
    const key = [label, marked(NO_ROOM, ({ run }) => !run.fits), ...marks].filter(Boolean).join("; ");
    if (!key) return;
    drawing.add("path", { d: `M${drawing.left + 1} ${drawing.y + Drawing.LINE_HEIGHT / 2}h22`, ...dashed });
    drawing.paragraph(key, { indent: 32 });
  });

  const strips = drawing.add("g", { "data-roving": "", fill: "transparent" });
  const between = (a, b) => (x(a) + x(b)) / 2;
  stops.forEach((stop, place) => {
    const from = place ? between(stops[place - 1], stop) : left;
    const to = place + 1 < stops.length ? between(stop, stops[place + 1]) : drawing.right;
    drawing.add("rect", { x: from, y: top, width: to - from, height: HEIGHT, "data-tip": tips[place] }, strips);
  });
  return lines.length < groups.length ? `The first ${MAX_LINES} of ${groups.length} lines are drawn.` : "";
}

// The chart that the form describes.
function chart(width, margin) {
  const [figure, kind] = [fields.figure.value, fields.kind.value];
  const axis = Number(fields[kind].value);
  const only = dimensions.map(({ values }, index) => (values.length > 1 ? fields[`only${index}`].value : "0"));
  const rest = dimensions.map((_, index) => index).filter((index) => index !== axis);
  const [fixed, others] = [rest.filter((index) => only[index]), rest.filter((index) => !only[index])];
  const chosen = runs.filter((run) => fixed.every((index) => run.at[index] === Number(only[index])));
  const readings = chosen.map((run) => read(run, figure));

  const drawing = new Drawing(width, margin);
  drawing.paragraph(FIGURES[figure].title, { ...BOLD, "font-size": 16 });
  if (!chosen.length) {
    drawing.paragraph("No run has these values.");
    return drawing.finish();
  }
  drawing.paragraph(describe(chosen[0], fixed));
  const notes = [
    (kind === "bars" ? drawBars : drawLines)(drawing, readings, axis, others, figure),
    FIGURES[figure].range && "The thin marks give the range in which the real card probably lies.",
    chosen.some((run) => run.loading) && "Figures with loading include the upload of textures and geometry.",
    chosen.some((run) => !run.fits) && `${NO_ROOM}: the mode does not fit the card's memory.`,
    chosen.some((run) => run.fits && run.caveat) && "Pale figures are of unequal work, and cannot be ranked.",
  ];
  drawing.y += 14;
  for (const note of [notes.filter(Boolean).join(" "), caption].filter(Boolean)) drawing.paragraph(note, { ...MUTED, "font-size": 11.5 });
  return drawing.finish();
}

function show() {
  const kind = fields.kind.value;
  const axis = fields[kind].value;
  const isNumeric = dimensions[axis].values.every((value) => Number(value) > 0);
  const applies = { bars: kind === "bars", lines: kind === "lines", spacing: kind === "lines" && isNumeric, [`only${axis}`]: false };
  for (const select of all("select", form)) select.closest("label").hidden = applies[select.name] === false;
  holder.replaceChildren(chart(holder.clientWidth, 0));
  all("[data-roving]", holder).forEach(rove);
}

function save() {
  const svg = chart(SAVED_WIDTH, 20);
  svg.querySelector("[data-roving]")?.remove();
  const paper = svg.insertBefore(document.createElementNS(svg.namespaceURI, "rect"), svg.firstChild);
  for (const [name, value] of Object.entries({ width: "100%", height: "100%", fill: "#fff" })) paper.setAttribute(name, value);
  svg.setAttribute("color", "#171b22");
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: "chart.svg" }).click();
}

// A number with several values starts as lines. All else starts as bars, of the chips if there are several.
const offered = [...fields.lines.options].map((option) => Number(option.value));
const varied = offered.filter((index) => index > CHIP);
const curve = varied.find((index) => dimensions[index].values.length > 2 && dimensions[index].values.every((value) => isFinite(value)));
const prefer = (select, value) => ([...select.options].find((option) => option.value === String(value)).defaultSelected = true);
prefer(fields.kind, curve ? "lines" : "bars");
prefer(fields.lines, curve ?? varied[0] ?? offered[0]);
prefer(fields.bars, offered.includes(CHIP) ? CHIP : (varied[0] ?? offered[0]));

form.addEventListener("change", show);
document.getElementById("save").addEventListener("click", save);
addEventListener("resize", () => holder.firstChild.getAttribute("width") !== String(holder.clientWidth) && show());
onFormsRestored(show);
