// The view of an argument in English.

import { cards } from "./answers.js";
import { createClient } from "./api.js";
import { byId, html, slider } from "./dom.js";
import THEORIES from "./theories.json" with { type: "json" };

const FIELDS = ["premises", "ask"];
const PAUSE = 600; // milliseconds without typing, after which the argument is answered

function mark(field, marks = []) {
  const pieces = byId(field).value.split("\n").flatMap((line, number) => {
    const characters = Array.from(line); // the server counts code points
    const text = (start, end) => characters.slice(start, end).join("");
    const own = marks.filter((one) => one.field === field && one.line === number);
    const marked = own.flatMap(({ start, end }, at) => [text(own[at - 1]?.end ?? 0, start), html("mark", {}, text(start, end))]);
    return [...marked, `${text(own.at(-1)?.end ?? 0)}\n`];
  });
  byId(`${field}-marks`).replaceChildren(...pieces);
  byId(field).setAttribute("aria-invalid", marks.some((one) => one.field === field));
}

function message({ error = "", reason, expected, marks }) {
  if (!reason) return error;
  const [{ field, line }] = marks;
  const place = `${field === "ask" ? "Question" : "Premises"}, line ${line + 1}`;
  return `${place}: ${reason}${expected.length ? `\nWhat could come here: ${expected.join(", ")}.` : ""}`;
}

function show(reply) {
  byId("english-error").textContent = message(reply);
  FIELDS.forEach((field) => mark(field, reply.marks));
  byId("answers").replaceChildren(...(reply.error ? [] : cards(reply)));
}

export function createEnglishView(state, commitChange) {
  const client = createClient(byId("answers"), byId("english-retry"), show);
  const showRationality = slider("rationality", (value) => change({ rationality: value }, "rationality"));
  let timer;

  function cancelRequest() {
    clearTimeout(timer);
    client.cancelRequest();
  }

  function answer() {
    clearTimeout(timer);
    const body = { premises: state.premises.split("\n"), ask: state.ask.split("\n"), theory: state.theory, explain: true };
    if (!state.ask.trim()) {
      client.cancelRequest();
      show({ answers: [] });
      byId("answers").replaceChildren(html("p", { class: "hint" }, "Type a question to see its probability."));
    } else if (state.listener === "literal") client.sendRequest("infer", body);
    else client.sendRequest("interpret", { ...body, alpha: state.rationality });
  }

  function refresh() {
    const pragmatic = state.listener === "pragmatic";
    for (const id of [...FIELDS, "theory"].filter((id) => byId(id).value !== state[id])) byId(id).value = state[id];
    FIELDS.forEach((field) => mark(field));
    byId("argument").elements.listener.value = state.listener;
    byId("rationality-row").hidden = !pragmatic;
    byId("premises-hint").textContent = pragmatic ? "the last is what the speaker says" : "one to a line";
    const { warning } = THEORIES.find((theory) => theory.name === state.theory);
    byId("theory-warning").hidden = !warning;
    byId("theory-warning-text").textContent = warning;
    showRationality(state.rationality);
    answer();
  }

  function change(changes, mergeKey) {
    Object.assign(state, changes);
    commitChange(mergeKey);
    refresh();
  }

  byId("theory").append(...THEORIES.map(({ name }) => html("option", {}, name)));
  byId("default-theory").textContent = `Switch to ${THEORIES[0].name}`;
  byId("default-theory").addEventListener("click", () => {
    change({ theory: THEORIES[0].name });
    byId("theory").focus();
  });
  for (const field of FIELDS) {
    byId(field).addEventListener("input", () => {
      state[field] = byId(field).value;
      commitChange(field);
      cancelRequest();
      mark(field);
      byId("answers").classList.add("stale");
      timer = setTimeout(answer, PAUSE);
    });
  }
  byId("argument").addEventListener("change", ({ target }) => {
    if (target.name === "listener" || target.id === "theory") change({ [target.name || target.id]: target.value });
  });
  byId("argument").addEventListener("submit", (event) => {
    event.preventDefault();
    answer();
  });
  byId("argument").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) answer();
  });
  return { render: refresh, cancelRequest };
}
