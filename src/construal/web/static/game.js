// The view of a truth table and its agents. Cells hold text as typed, which only the server parses.

import { createClient } from "./api.js";
import { byId, html, notes, shaded, slider, table } from "./dom.js";
import { isBinary } from "./state.js";

const EMPTY_TABLE = {
  worlds: ["", ""], utterances: ["", ""], meaning: [["0", "0"], ["0", "0"]], prior: ["1", "1"], cost: ["0", "0"],
};
const NAME_STEMS = { worlds: "world", utterances: "word" };

const getCellId = (...path) => ["cell", ...path].join("-");

function renderAgent(id, title, corner, rowNames, columnNames, probabilities) {
  const renderCells = (row) => (Object.hasOwn(probabilities, row)
    ? columnNames.map((column) => shaded(probabilities[row][column]))
    : html("td", { colspan: columnNames.length, class: "hint" }, "undefined"));
  const rows = rowNames.map((row) => [row, renderCells(row)]);
  return html("article", { id, class: "card" }, html("h2", {}, title), table([corner, ...columnNames], rows));
}

// Each message goes in a row directly below its cell.
function renderCellErrors(cellErrors) {
  for (const row of byId("truth").querySelectorAll(".error-row")) row.remove();
  for (const control of byId("truth").querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
  for (const { path, message } of cellErrors.toReversed()) {
    const control = byId(getCellId(...path));
    if (!control) continue; // removed while the request was running
    const id = `${control.id}-error`;
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", id);
    const paragraph = html("p", { id, class: "error cell-error", role: "alert" }, `${control.getAttribute("aria-label")}: ${message}`);
    const colspan = byId("truth").tBodies[0].rows[0].cells.length;
    control.closest("tr").after(html("tr", { class: "error-row" }, html("td", { colspan }, paragraph)));
  }
}

export function createGameView(state, commitChange) {
  const client = createClient(byId("agents"), byId("game-retry"), renderReply);
  const sliders = ["alpha", "depth"].map((key) => [key, slider(key, (value) => setValue(state, key, value, key))]);
  const roundedTruthValues = new Map([["0", false], ["1", true]]); // by cell text; the server adds the others
  let controlUpdaters = [];

  // A blank name stands for its placeholder.
  const getName = (field, index) => state.table[field][index].trim() || `${NAME_STEMS[field]} ${index + 1}`;
  const getNames = (field) => state.table[field].map((_, index) => getName(field, index));

  function updateControls() {
    for (const updateControl of controlUpdaters) updateControl();
    for (const [key, showValue] of sliders) showValue(state[key]);
    byId("graded").checked = state.graded;
    byId("rounding-hint").hidden = state.graded || state.table.meaning.flat().every(isBinary);
  }

  function renderReply(reply, { worlds, utterances, depth }) {
    for (const [text, isTrue] of reply.rounded_truth_values ?? []) roundedTruthValues.set(text, isTrue);
    updateControls();
    renderCellErrors(reply.cell_errors ?? []);
    byId("game-error").textContent = reply.cell_errors ? "" : reply.error ?? "";
    if (reply.error) return;
    byId("agents").replaceChildren(
      renderAgent("listener", `Pragmatic listener, L${depth}`, "On hearing", utterances, worlds, reply.listener),
      renderAgent("speaker", `Speaker, S${depth}`, "In the world", worlds, utterances, reply.speaker),
      renderAgent("literal", "Literal listener, L0", "On hearing", utterances, worlds, reply.literal),
      ...notes(reply.notes),
    );
  }

  function requestAgents() {
    updateControls();
    const { graded, alpha, depth } = state;
    if (state.table.meaning.flat().some((text) => text !== "0")) {
      const names = { worlds: getNames("worlds"), utterances: getNames("utterances") };
      client.sendRequest("rsa", { ...structuredClone(state.table), ...names, graded, alpha, depth });
      return;
    }
    client.cancelRequest();
    renderCellErrors([]);
    byId("game-error").textContent = "";
    byId("agents").classList.remove("stale");
    byId("agents").replaceChildren(html("p", { class: "hint" }, "Mark the worlds in which each utterance is true."));
  }

  function setValue(container, key, value, mergeKey) {
    container[key] = value;
    commitChange(mergeKey);
    requestAgents();
  }

  // The accessible name follows the names of the control's world and utterance.
  function bindLabel(control, getLabel) {
    controlUpdaters.push(() => control.setAttribute("aria-label", getLabel()));
    return control;
  }

  function createNameEditor(field, index, kind) {
    const [id, names] = [getCellId(field, index), state.table[field]];
    const textarea = html("textarea", {
      id, rows: 1, spellcheck: "false", autocapitalize: "off",
      placeholder: `${NAME_STEMS[field]} ${index + 1}`, "aria-label": `${kind} ${index + 1}`,
      keydown: (event) => event.key === "Enter" && !event.isComposing && event.preventDefault(),
      input: () => {
        if (textarea.value.includes("\n")) textarea.value = textarea.value.trim().replaceAll("\n", " ");
        setValue(names, index, textarea.value, id);
      },
    }, names[index]);
    const editor = html("div", { class: "name-editor" }, textarea);
    controlUpdaters.push(() => editor.setAttribute("data-text", names[index] || textarea.placeholder));
    return editor;
  }

  // Not type="number", which drops "/" and "," as they are typed, and reacts to the mouse wheel.
  const createNumberInput = (id, cells, index) => html("input", {
    id, type: "text", size: 1, autocomplete: "off", spellcheck: "false", value: cells[index],
    input: ({ target }) => setValue(cells, index, target.value, id),
  });

  function createCheckbox(id, cells, index) {
    const checkbox = html("input", { id, type: "checkbox", input: () => setValue(cells, index, checkbox.checked ? "1" : "0") });
    controlUpdaters.push(() => {
      checkbox.checked = roundedTruthValues.get(cells[index]) ?? false;
      checkbox.indeterminate = !roundedTruthValues.has(cells[index]);
    });
    return checkbox;
  }

  const createRemoveButton = (field, index, parallelLists, focusId) => bindLabel(html("button", {
    type: "button", disabled: state.table[field].length === 1,
    click: ({ detail: clickCount }) => {
      // The second click of a double click lands on the button that has moved under the pointer.
      if (clickCount > 1) return;
      for (const list of [state.table[field], ...parallelLists]) list.splice(index, 1);
      commitLayoutChange(focusId, { preventScroll: clickCount > 0 });
    },
  }, "×"), () => `Remove ${getName(field, index)}`);

  function render() {
    const { worlds, utterances, meaning, prior, cost } = state.table;
    const focusedId = byId("truth").contains(document.activeElement) && document.activeElement.id;
    const createCell = (content) => html("td", {}, content);
    const createCaption = (text, scope) => html("th", { scope, class: "hint" }, text);
    const createTruthControl = state.graded ? createNumberInput : createCheckbox;
    controlUpdaters = [];
    const rows = utterances.map((_, row) => html(
      "tr", {},
      html("th", { scope: "row" }, createNameEditor("utterances", row, "Utterance")),
      worlds.map((_, column) => createCell(bindLabel(
        createTruthControl(getCellId("meaning", row, column), meaning[row], column),
        () => `${getName("utterances", row)} in ${getName("worlds", column)}`,
      ))),
      createCell(bindLabel(createNumberInput(getCellId("cost", row), cost, row), () => `Cost of ${getName("utterances", row)}`)),
      createCell(createRemoveButton("utterances", row, [meaning, cost], "add-utterance")),
    ));
    const headerCells = worlds.map((_, column) => html("th", { scope: "col" }, createNameEditor("worlds", column, "World")));
    const priorCells = worlds.map((_, column) =>
      createCell(bindLabel(createNumberInput(getCellId("prior", column), prior, column), () => `Prior of ${getName("worlds", column)}`)));
    const removeCells = worlds.map((_, column) => createCell(createRemoveButton("worlds", column, [prior, ...meaning], "add-world")));
    byId("truth").replaceChildren(
      html("thead", {}, html("tr", {}, createCell(), headerCells, createCaption("cost", "col"))),
      html("tbody", {}, rows, html("tr", {}, createCaption("prior", "row"), priorCells), html("tr", {}, createCell(), removeCells)),
    );
    if (focusedId) byId(focusedId)?.focus();
    requestAgents();
  }

  function commitLayoutChange(focusId, focusOptions) {
    commitChange();
    render();
    byId(focusId).focus(focusOptions);
  }

  byId("add-utterance").addEventListener("click", () => {
    const { worlds, utterances, meaning, cost } = state.table;
    utterances.push("");
    meaning.push(worlds.map(() => "0"));
    cost.push("0");
    commitLayoutChange(getCellId("utterances", utterances.length - 1));
  });
  byId("add-world").addEventListener("click", () => {
    const { worlds, meaning, prior } = state.table;
    worlds.push("");
    for (const row of meaning) row.push("0");
    prior.push("1");
    commitLayoutChange(getCellId("worlds", worlds.length - 1));
  });
  byId("clear-table").addEventListener("click", ({ detail: clickCount }) => {
    if (clickCount > 1) return;
    Object.assign(state, { table: structuredClone(EMPTY_TABLE), graded: false, alpha: 1, depth: 1 });
    commitLayoutChange(getCellId("worlds", 0));
  });
  byId("graded").addEventListener("change", ({ target }) => {
    state.graded = target.checked;
    commitLayoutChange("graded");
  });
  byId("table-form").addEventListener("submit", (event) => event.preventDefault());
  return { render, cancelRequest: client.cancelRequest };
}
