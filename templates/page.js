"use strict";
// Switches between views that were computed beforehand, and hides what the reader did not choose.
// Anything about one workload, thread count, pattern or contestant says so in a data attribute.

const TAGS = { w: "workload", t: "threads", p: "pattern", s: "contestant" };
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const form = document.querySelector("form");
const picker = form.querySelector("details");
const screens = [];

function unpack(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function show() {
  const choice = all("select", form).map(menu => menu.selectedIndex).join();
  for (const [view, lines, views] of screens) view.innerHTML = views[choice].map(line => lines[line]).join("\n");

  const choices = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  const chosen = Object.entries(TAGS).filter(([, name]) => choices.has(name));
  for (const element of all("[data-w], [data-t], [data-p], [data-s]")) {
    const isOut = ([tag, name]) => tag in element.dataset && !choices.getAll(name).includes(element.dataset[tag]);
    element.toggleAttribute("hidden", chosen.some(isOut));
  }
  for (const note of all(".chosen")) note.hidden = !choices.size;
  for (const note of all(".unchosen")) note.hidden = /[1-9]/.test(choice);
  all("svg[data-row]").forEach(closeUpRows);
  all("figure > .panels + .panels svg").forEach(closeUpLabels);
  for (const figure of all("figure")) {
    const [few, everyone] = all(".panels", figure);
    const panels = everyone && choices.has("contestant") ? everyone : few;
    const isEmpty = ![...panels.children].some(hasMarks);
    for (const other of all(".panels", figure)) other.hidden = isEmpty || other !== panels;
    const lacking = chosen.filter(([tag]) => panels.querySelector(`[data-${tag}]`));
    const named = lacking.map(([, name]) => `${name} ${choices.getAll(name).join(" or ")}`).join(" with ");
    Object.assign(figure.querySelector(":scope > .empty"), { hidden: !isEmpty, textContent: `This chart has no measurement of ${named}.` });
  }
  picker.querySelector("span").textContent = choices.has("contestant") ? `${choices.getAll("contestant").length} chosen` : "all";
  return choices;
}

function hasMarks(panel) {
  const marks = all("g[data-tips]", panel);
  return !panel.hidden && (!marks.length || marks.some(mark => !mark.hasAttribute("hidden")));
}

// Moves each row of a chart up over the hidden ones before it, and crops what is left below.
function closeUpRows(svg) {
  let gap = 0;
  for (const row of all("g[data-s], g[data-w], g[data-t], g[data-p]", svg)) {
    if (row.hasAttribute("hidden")) gap += Number(svg.dataset.row);
    else row.setAttribute("transform", `translate(0 ${-gap})`);
  }
  const box = svg.viewBox.baseVal;
  box.height = (svg.dataset.height ??= box.height) - gap;
  svg.setAttribute("height", box.height * svg.getAttribute("width") / box.width);
}

// Moves the label of each line that is shown back beside its end, as far as its neighbours allow.
function closeUpLabels(svg) {
  const LEADING = 27;
  const leaders = all("g[data-s]:not([hidden]) > polyline:last-of-type", svg);
  leaders.sort((one, other) => one.points[0].y - other.points[0].y);
  let highest = 0;
  for (const [index, { points: [end, label], nextSibling: text }] of leaders.entries()) {
    const lowest = svg.viewBox.baseVal.height - LEADING * (leaders.length - index + 2);
    label.y = Math.max(Math.min(end.y, lowest), highest);
    text.setAttribute("y", label.y);
    highest = label.y + LEADING;
  }
}

function choose() {
  const choices = show();
  history.replaceState(null, "", location.pathname + (choices.size ? `?${choices}` : "") + location.hash);
}

function openLinkedFigure() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
  target?.scrollIntoView();
}

// A number sorts by the value that opens its cell, and before any words in either direction.
function sort(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const rows = [...body.rows].map(row => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: parseFloat(text.replaceAll(",", "")) };
  });
  rows.sort((one, other) =>
    isNaN(one.number) - isNaN(other.number) ||
    direction * (one.number - other.number || one.text.localeCompare(other.text, "en", { numeric: true })));
  for (const { row } of rows) body.append(row);
}

// Shows the value of the mark nearest to the pointer. data-tips has a name, then lines of "x y text".
function hover({ target, clientX, clientY }) {
  const svg = target.closest?.("svg");
  let nearest = { distance: 30 };
  for (const mark of svg ? all("[data-tips]:not([hidden])", svg) : []) {
    const [name, ...tips] = mark.dataset.tips.split("\n");
    const toScreen = mark.getScreenCTM();
    for (const [x, y, ...words] of tips.map(tip => tip.split(" "))) {
      const at = new DOMPoint(x, y).matrixTransform(toScreen);
      const distance = Math.hypot(at.x - clientX, at.y - clientY);
      if (distance < nearest.distance) nearest = { distance, at, text: (name && `${name}: `) + words.join(" ") };
    }
  }
  const tip = Object.assign(document.getElementById("tip"), { hidden: !nearest.at, textContent: nearest.text });
  if (!nearest.at) return;
  tip.style.left = 0;
  tip.style.left = `${Math.max(0, Math.min(nearest.at.x + 8, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${nearest.at.y - tip.offsetHeight - 8}px`;
}

async function start() {
  for (const view of all(".view")) screens.push([view, ...JSON.parse(await unpack(view.dataset.views))]);
  for (const panels of all("[data-packed]")) panels.innerHTML = await unpack(panels.dataset.packed);
  const asked = new URLSearchParams(location.search);
  for (const menu of all("select", form)) {
    menu.selectedIndex = Math.max(0, [...menu.options].findIndex(option => option.value === asked.get(menu.name)));
  }
  for (const box of all("input", form)) box.checked = asked.getAll(box.name).includes(box.value);
  document.documentElement.classList.add("has-script");
  show();
  openLinkedFigure();
}

const started = start();
form.addEventListener("change", choose);
form.querySelector("button").addEventListener("click", () => {
  form.reset();
  choose();
});
addEventListener("hashchange", openLinkedFigure);
addEventListener("pointermove", hover);
addEventListener("pointerdown", hover);
addEventListener("scroll", hover);
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") picker.open = false;
});
addEventListener("click", ({ target }) => {
  if (!picker.contains(target)) picker.open = false;
  if (target.closest("th")) sort(target.closest("th"));
});
