// A button with data-set="view" and value="depth" hides the parts of its section that have another data-view.
for (const section of all("[data-switch]")) {
  const buttons = all("[data-set]", section);
  const parts = [...section.children].filter((part) => buttons.some((button) => button.dataset.set in part.dataset));
  for (const button of buttons) {
    button.addEventListener("click", () => {
      for (const other of all("button", button.parentElement)) other.setAttribute("aria-pressed", other === button);
      const chosen = all('[aria-pressed="true"]', section);
      for (const part of parts) part.hidden = chosen.some((choice) => part.dataset[choice.dataset.set] !== choice.value);
    });
  }
}

for (const figures of all(".pictures")) {
  figures.addEventListener("click", ({ target }) => {
    for (const sheet of all(".pictures")) sheet.classList.toggle("large");
    target.scrollIntoView({ block: "center" });
  });
}

for (const box of all("[data-line]")) {
  const line = all("g", box.closest("figure"))[box.dataset.line];
  box.addEventListener("change", () => line.toggleAttribute("hidden", !box.checked));
}

// Differences are worked out here: stored as pictures, their dither noise would double the size of the page.
const GAIN = 4;
const VISIBLE_STEP = 16;

function pixelsOf(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.naturalWidth, height: image.naturalHeight });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  return { canvas, context, pixels: context.getImageData(0, 0, canvas.width, canvas.height) };
}

function differenceFigure(first, second) {
  const [base, { canvas, context, pixels }] = [pixelsOf(first).pixels.data, pixelsOf(second)];
  let [different, visible] = [0, 0];
  for (let pixel = 0; pixel < base.length; pixel += 4) {
    let largest = 0;
    for (let channel = pixel; channel < pixel + 3; channel++) {
      const step = Math.abs(pixels.data[channel] - base[channel]);
      pixels.data[channel] = GAIN * step;
      largest = Math.max(largest, step);
    }
    different += largest > 0;
    visible += largest > VISIBLE_STEP;
  }
  context.putImageData(pixels, 0, 0);

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const share = (count) => `${((400 * count) / base.length).toFixed(1)}%`;
  const note = different ? `${share(different)} of pixels differ, ${share(visible)} by over ${VISIBLE_STEP} of 255` : "identical";
  const title = `Difference of ${first.alt} and ${second.alt}, ×${GAIN}`;
  return element("figure", canvas, element("figcaption", element("b", title), element("span", note)));
}

addEventListener("load", () => {
  for (const sheet of all("[data-compare]")) {
    const [first, ...others] = all("img", sheet);
    const alike = others.filter((image) => image.naturalWidth === first.naturalWidth && image.naturalHeight === first.naturalHeight);
    sheet.append(...alike.map((image) => differenceFigure(first, image)));
  }
});
