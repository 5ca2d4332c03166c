"use strict";
// Saves the rows, and any chart as it is shown, from what the page itself holds.

function save(name, blob) {
  Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) }).click();
}

// The rows are packed by column. A field that ends in a comma is followed by one from the next column.
async function saveRows(packed) {
  const columns = JSON.parse(await unpack(packed)).map(column => column.match(/[^,\n]*[,\n]|[^,\n]+/g).reverse());
  const fields = [];
  for (let index = 0; columns[index]?.length; index = fields.at(-1).endsWith(",") ? index + 1 : 0) {
    fields.push(columns[index].pop());
  }
  save("results.csv", new Blob([fields.join("")], { type: "text/csv" }));
}

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

// The visible panels where they stand, with the question above, and the notes below.
function sheet(figure) {
  const MARGIN = 10;
  const panels = all("svg", figure).filter(svg => svg.checkVisibility()).map(svg => [svg, svg.getBoundingClientRect()]);
  const [left, top] = ["left", "top"].map(side => Math.min(...panels.map(([, box]) => box[side])));
  const width = Math.max(480, ...panels.map(([, box]) => box.right - left)) + 2 * MARGIN;
  const parts = [svgElement("rect", { width: "100%", height: "100%", fill: "#fff" })];
  let y = 0;
  const write = (text, size, style) => {
    for (const line of text.match(new RegExp(`\\S.{0,${Math.floor(width / size * 1.7)}}(?=\\s|$)`, "g")) ?? []) {
      parts.push(svgElement("text", { x: MARGIN, y: y += size + 4, "font-size": size, ...style }, line));
    }
  };
  write(figure.closest(".question").querySelector("h3").textContent, 16, { "font-weight": "bold" });
  for (const [svg, box] of panels) {
    const copy = svg.cloneNode(true);
    all("[hidden]", copy).forEach(mark => mark.remove());
    const place = { x: MARGIN + box.left - left, y: MARGIN + y + box.top - top, width: box.width, height: box.height };
    for (const [key, value] of Object.entries(place)) copy.setAttribute(key, value);
    parts.push(copy);
  }
  y += MARGIN + Math.max(0, ...panels.map(([, box]) => box.bottom - top));
  write(`${figure.querySelector(".note").textContent} ${figure.dataset.source}`, 12, { fill: "#666" });
  return svgElement("svg", { width, height: y + MARGIN, "font-family": "Helvetica,Arial,sans-serif" }, ...parts);
}

async function saveChart(figure, format) {
  const svg = new Blob([new XMLSerializer().serializeToString(sheet(figure))], { type: "image/svg+xml" });
  if (format === "svg") return save(`${figure.dataset.file}.svg`, svg);
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  save(`${figure.dataset.file}.png`, await canvas.convertToBlob());
}

addEventListener("click", ({ target }) => {
  if (target.dataset.rows) saveRows(target.dataset.rows);
  if (target.dataset.save) saveChart(target.closest("figure"), target.dataset.save);
});
