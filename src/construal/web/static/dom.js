// Building the page. Text always goes in as text nodes, and never as markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.entries(value).forEach(([key, own]) => node.style.setProperty(key, own));
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const notes = (texts) => texts.map((text) => html("p", { class: "note" }, text));

export function table(header, rows) {
  const head = html("tr", {}, header.map((name) => html("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), cells));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}

// Only certainty is shown as 0 or 1.
export function chance(p, digits = 2) {
  const least = 10 ** -digits;
  if (p === 0 || p === 1) return String(p);
  if (p < least / 2) return `<${least.toFixed(digits)}`;
  return p >= 1 - least / 2 ? `>${(1 - least).toFixed(digits)}` : p.toFixed(digits);
}

export const shaded = (p) => html("td", { style: { "--share": p } }, chance(p));

export function slider(id, onChange) {
  byId(id).addEventListener("input", (event) => onChange(event.target.valueAsNumber));
  return (value) => {
    byId(id).value = value;
    byId(`${id}-value`).textContent = value;
  };
}
