// The page's state. The visible view is in the URL fragment, which is never sent to a server.
// Both views are in sessionStorage, so that the hidden one survives a reload.

import { DEFAULTS } from "./examples.js";
import THEORIES from "./theories.json" with { type: "json" };

const STORAGE_KEY = "construal";
const VIEW_KEYS = {
  english: ["premises", "ask", "listener", "theory", "rationality"],
  game: ["table", "graded", "alpha", "depth"],
};
const createRangeParser = (min, max) => (text) => (Number(text) >= min && Number(text) <= max ? Number(text) : undefined);
const createEnumParser = (...options) => (text) => options.find((option) => String(option) === text);

export const isBinary = (cellText) => cellText === "0" || cellText === "1";

// Cells hold the text as typed. A link may also give them as JSON numbers.
function parseTable(text) {
  function parseCells(cells, expectedLength) {
    const valid = Array.isArray(cells) && cells.length === expectedLength && expectedLength > 0
      && cells.every((cell) => ["string", "number"].includes(typeof cell));
    if (!valid) throw new TypeError(`Expected ${expectedLength} cells.`);
    return cells.map(String);
  }
  try {
    const { worlds, utterances, meaning, prior, cost } = JSON.parse(text);
    const [columnCount, rowCount] = [worlds.length, utterances.length];
    return meaning.length !== rowCount ? undefined : {
      worlds: parseCells(worlds, columnCount),
      utterances: parseCells(utterances, rowCount),
      meaning: meaning.map((row) => parseCells(row, columnCount)),
      prior: parseCells(prior, columnCount),
      cost: parseCells(cost, rowCount),
    };
  } catch {
    return undefined;
  }
}

const PARSERS = {
  view: createEnumParser(...Object.keys(VIEW_KEYS)),
  premises: String,
  ask: String,
  listener: createEnumParser("literal", "pragmatic"),
  theory: createEnumParser(...THEORIES.map((theory) => theory.name)),
  rationality: createRangeParser(0, 10),
  table: parseTable,
  graded: createEnumParser(true, false),
  alpha: createRangeParser(0, 10),
  depth: (text) => createRangeParser(1, 10)(Math.round(text)),
};

function serializeState(state, keys) {
  const serializeValue = (value) => (typeof value === "object" ? JSON.stringify(value) : value);
  return String(new URLSearchParams(keys.map((key) => [key, serializeValue(state[key])])));
}

function parseState(text) {
  const [values, invalidKeys, parameters] = [{}, [], new URLSearchParams(text)];
  for (const [key, parseValue] of Object.entries(PARSERS).filter(([key]) => parameters.has(key))) {
    const value = parseValue(parameters.get(key));
    if (value === undefined) invalidKeys.push(key);
    else values[key] = value;
  }
  if (values.table) values.graded ??= !values.table.meaning.flat().every(isBinary);
  return { values, invalidKeys };
}

export const copyViewState = (state, view) =>
  structuredClone(Object.fromEntries(VIEW_KEYS[view].map((key) => [key, state[key]])));

export const formatFragment = (state) => `#${serializeState(state, ["view", ...VIEW_KEYS[state.view]])}`;

// The fragment's view, with defaults for its missing and invalid keys. The other view gets no values.
export function parseFragment() {
  const { values, invalidKeys } = parseState(location.hash.slice(1));
  const view = values.view ?? DEFAULTS.view;
  return { values: { view, ...copyViewState(DEFAULTS, view), ...values }, invalidKeys };
}

// Both functions tolerate a browser that blocks sessionStorage; the fragment still holds the visible view.
export function storeState(state) {
  try {
    sessionStorage.setItem(STORAGE_KEY, serializeState(state, Object.keys(PARSERS)));
  } catch {}
}

export function loadStoredState() {
  try {
    return parseState(sessionStorage.getItem(STORAGE_KEY) ?? "").values;
  } catch {
    return {};
  }
}
