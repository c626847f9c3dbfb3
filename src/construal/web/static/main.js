// The header, undo, and synchronising the state with the URL and sessionStorage.

import { byId, html } from "./dom.js";
import { createEnglishView } from "./english.js";
import { DEFAULTS, EXAMPLES } from "./examples.js";
import { createGameView } from "./game.js";
import { initializePreview } from "./preview.js";
import { copyViewState, formatFragment, loadStoredState, parseFragment, storeState } from "./state.js";
import { UndoHistory } from "./undo.js";

const URL_THROTTLE_MS = 100; // browsers rate-limit history.replaceState
const UNDO_OFFSETS = { undo: -1, redo: 1 };
const storedState = loadStoredState();
const state = { ...structuredClone(DEFAULTS), ...storedState };
const examples = Object.assign({}, ...Object.values(EXAMPLES));
const views = { english: createEnglishView(state, commitChange), game: createGameView(state, commitChange) };
const undoHistories = { english: new UndoHistory(), game: new UndoHistory() };
const undoButtons = document.querySelectorAll("[data-command]");
let urlTimer = null;

function cancelUrlUpdate() {
  clearTimeout(urlTimer);
  urlTimer = null;
}

function updateUrl() {
  cancelUrlUpdate();
  history.replaceState(null, "", formatFragment(state));
}

function recordState(mergeKey) {
  for (const [view, undoHistory] of Object.entries(undoHistories)) undoHistory.record(copyViewState(state, view), mergeKey);
  for (const button of undoButtons) button.disabled = !undoHistories[state.view].canMove(UNDO_OFFSETS[button.dataset.command]);
  byId("examples").value = Object.keys(examples).find((name) => formatFragment(examples[name]) === formatFragment(state)) ?? "";
  byId("notice").textContent = "";
}

function commitChange(mergeKey) {
  recordState(mergeKey);
  storeState(state);
  urlTimer ??= setTimeout(updateUrl, URL_THROTTLE_MS);
}

function applyState(changes) {
  Object.assign(state, structuredClone(changes));
  recordState();
  storeState(state);
  for (const [name, view] of Object.entries(views)) {
    byId(name).hidden = name !== state.view;
    if (name === state.view) view.render();
    else view.cancelRequest();
  }
  document.querySelector(`input[name="view"][value="${state.view}"]`).checked = true;
}

// Adds a history entry, so that Back restores what was typed.
function navigateTo(changes) {
  updateUrl();
  applyState(changes);
  history.pushState(null, "", formatFragment(state));
}

// The hidden view keeps its current state.
function loadFragment() {
  cancelUrlUpdate();
  const { values, invalidKeys } = parseFragment();
  applyState(values);
  if (invalidKeys.length) byId("notice").textContent = `This link is damaged, so these are the defaults: ${invalidKeys.join(", ")}.`;
}

function runUndoCommand(command) {
  const [undoHistory, offset] = [undoHistories[state.view], UNDO_OFFSETS[command]];
  if (!undoHistory.canMove(offset)) return;
  applyState(undoHistory.move(offset));
  commitChange();
}

byId("examples").append(
  html("option", { value: "", disabled: true }, "Your own"),
  ...Object.entries(EXAMPLES).map(([label, group]) =>
    html("optgroup", { label }, Object.keys(group).map((name) => html("option", {}, name)))),
);
byId("examples").addEventListener("change", ({ target }) => navigateTo(examples[target.value]));
for (const radio of document.getElementsByName("view")) radio.addEventListener("change", () => navigateTo({ view: radio.value }));
for (const button of undoButtons) button.addEventListener("click", () => runUndoCommand(button.dataset.command));
byId("share").addEventListener("click", async () => {
  updateUrl();
  try {
    await navigator.clipboard.writeText(location.href);
    byId("notice").textContent = "The link is copied. It opens wherever “construal serve” runs on the same port.";
  } catch {
    byId("notice").textContent = "Copy the link from the address bar.";
  }
});
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  // The English view's text areas keep the browser's own undo.
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key) || event.target.matches(".editor textarea")) return;
  event.preventDefault();
  runUndoCommand(key === "y" || event.shiftKey ? "redo" : "undo");
});
addEventListener("focusout", () => undoHistories[state.view].endStep());
addEventListener("hashchange", loadFragment);
addEventListener("pagehide", () => storeState(state));
initializePreview();

// On a reload the stored state wins, since the throttled URL can lag behind it.
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (storedState.view && (isReload || !location.hash)) {
  applyState({});
  updateUrl();
} else {
  if (storedState.view) recordState();
  else Object.assign(state, parseFragment().values);
  loadFragment();
}
