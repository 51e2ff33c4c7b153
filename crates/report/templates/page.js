"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// After Back, a browser refills the fields without a change event, and some do so only after the page is shown.
function onFormsRestored(update) {
  update();
  addEventListener("pageshow", () => setTimeout(update));
}

// The children of a list share one stop of the Tab key. The arrow keys move among them, and Enter clicks.
function rove(list) {
  const makeStop = (stop) => [...list.children].forEach((child) => (child.tabIndex = child === stop ? 0 : -1));
  makeStop(list.firstElementChild);
  list.addEventListener("focusin", ({ target }) => target.parentElement === list && makeStop(target));
  list.addEventListener("keydown", (event) => {
    const { previousElementSibling: previous, nextElementSibling: next } = event.target;
    const [first, last] = [list.firstElementChild, list.lastElementChild];
    const moves = { ArrowLeft: previous, ArrowUp: previous, ArrowRight: next, ArrowDown: next, Home: first, End: last };
    if (event.key in moves) moves[event.key]?.focus();
    else if (event.key === "Enter" || event.key === " ") event.target.click?.();
    else return;
    event.preventDefault();
  });
}

for (const heading of all(".sortable th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const descending = heading.getAttribute("aria-sort") !== "descending";
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const order = (a, b) =>
      "key" in a.dataset && "key" in b.dataset
        ? a.dataset.key - b.dataset.key
        : a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const cell = (row) => row.cells[heading.cellIndex];
    body.append(...[...body.rows].sort((a, b) => (descending ? -1 : 1) * order(cell(a), cell(b))));
  });
}

const tip = document.getElementById("tip");
// Shows the tip of an element, by the pointer if there is one.
function showTip({ target, clientX, clientY }) {
  const owner = target.closest?.("[data-tip]");
  tip.hidden = !owner;
  if (!owner) return;
  tip.textContent = owner.dataset.tip;
  const box = owner.getBoundingClientRect();
  const [x, y] = [clientX ?? box.left, clientY ?? Math.min(box.bottom, box.top + 16)];
  const fitsBelow = y + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(x + 12, document.documentElement.clientWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${fitsBelow ? y + 18 : Math.max(0, y - tip.offsetHeight - 12)}px`;
}
for (const type of ["pointermove", "pointerdown", "focusin"]) addEventListener(type, showTip);
addEventListener("keydown", ({ key }) => key === "Escape" && (tip.hidden = true));
// The Tab key may scroll to what it focuses, whose tip must then follow.
const followFocus = () => tip.hidden || showTip({ target: document.querySelector(":focus-visible") ?? document });
addEventListener("scroll", followFocus, true);
