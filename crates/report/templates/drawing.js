// A picture in SVG that is laid out from the top down. It is styled by attributes alone, so that it can be saved.
class Drawing {
  static FONT = "Helvetica, Arial, sans-serif";
  static FONT_SIZE = 13;
  static LINE_HEIGHT = 18;
  static #namespace = document.querySelector("svg").namespaceURI;
  static #ruler = document.createElement("canvas").getContext("2d");

  constructor(width, margin) {
    this.svg = document.createElementNS(Drawing.#namespace, "svg");
    Object.assign(this, { width, margin, left: margin, right: width - margin, y: margin });
  }

  static measure(text, { "font-size": size = Drawing.FONT_SIZE, "font-weight": weight = "normal" } = {}) {
    Drawing.#ruler.font = `${weight} ${size}px ${Drawing.FONT}`;
    return Drawing.#ruler.measureText(text).width;
  }

  static widest = (texts) => Math.max(0, ...texts.map((text) => Drawing.measure(text)));

  add(tag, attributes, parent = this.svg) {
    const element = document.createElementNS(Drawing.#namespace, tag);
    for (const [name, value] of Object.entries(attributes)) {
      element.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
    }
    return parent.appendChild(element);
  }

  // One line of text, whose middle is at y.
  text(words, x, y, style = {}, parent = this.svg) {
    // XML has no way to write most control characters.
    this.add("text", { x, y: y + 4.5, ...style }, parent).textContent = words.replace(/\p{Cc}/gu, " ");
  }

  // Text below what there is, broken after spaces and commas, and within words that are too long for a line.
  paragraph(words, { indent = 0, parent, ...style } = {}) {
    const fits = (line) => Drawing.measure(line.trimEnd(), style) <= this.right - this.left - indent;
    const lines = [""];
    for (const piece of words.split(/(?<=[ ,])/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
      lines.push(fits(lines.at(-1) + piece) ? lines.pop() + piece : piece);
    }
    for (const line of lines) {
      this.text(line.trim(), this.left + indent, this.y + Drawing.LINE_HEIGHT / 2, style, parent);
      this.y += Drawing.LINE_HEIGHT;
    }
  }

  finish() {
    const [width, height] = [this.width, Math.ceil(this.y + this.margin)];
    const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, fill: "currentColor" };
    Object.assign(attributes, { "font-family": Drawing.FONT, "font-size": Drawing.FONT_SIZE });
    for (const [name, value] of Object.entries(attributes)) this.svg.setAttribute(name, value);
    return this.svg;
  }
}

