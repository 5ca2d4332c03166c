"use strict";

// Anything about one workload, thread count or contestant says so in data-w, data-t or data-s.
const form = document.getElementById("filters");
const menus = [...form.querySelectorAll("details")];
const tagged = document.querySelectorAll("[data-w], [data-t], [data-s]");

function filter() {
  const choices = new FormData(form);
  const chosen = ["w", "t", "s"].map(tag => [tag, choices.getAll(tag)]).filter(([, values]) => values.length);
  for (const element of tagged) {
    const out = chosen.some(([tag, values]) => tag in element.dataset && !values.includes(element.dataset[tag]));
    if (element instanceof SVGElement) element.classList.toggle("faded", out);
    else element.hidden = out;
  }
  for (const menu of menus) {
    const ticked = menu.querySelectorAll(":checked").length;
    menu.querySelector("span").textContent = ticked ? `${ticked} chosen` : "all";
  }
}

form.hidden = false;
form.addEventListener("change", filter);
form.querySelector("button").addEventListener("click", () => {
  form.reset();
  filter();
});
document.addEventListener("click", event => {
  for (const menu of menus) if (!menu.contains(event.target)) menu.open = false;
});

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

for (const heading of document.querySelectorAll("th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sort(heading));
}
