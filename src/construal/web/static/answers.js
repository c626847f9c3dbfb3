// The answers to an argument.

import { renderDistributions } from "./distributions.js";
import { chance, html, notes, shaded, table } from "./dom.js";

const card = (title, ...content) => html("article", { class: "card" }, html("h2", {}, title), content);
const code = (form) => html("code", {}, form);

function bar(name, p, error, verdict, method) {
  const doubt = verdict !== "open" ? verdict : method === "exact" ? "exact" : `± ${Math.max(error, 0.001).toFixed(3)}`;
  return [
    html("span", {}, name),
    html("span", { class: `track ${name}`, "aria-hidden": "true" }, html("span", { style: { width: `${100 * p}%` } })),
    html("span", {}, html("strong", { class: `${name} result-value` }, chance(p, 3)), " ", html("span", { class: "hint" }, doubt)),
  ];
}

function chances({ probability, standard_error, literal, literal_standard_error, verdict, method }) {
  const rows = literal === undefined
    ? bar("probability", probability, standard_error, verdict, method)
    : [bar("literal", literal, literal_standard_error, verdict), bar("pragmatic", probability, standard_error, verdict)];
  return html("div", { class: "chance" }, rows);
}

function counterExample(facts) {
  return facts && [
    html("h3", {}, "Counter-example: the premises are true here, and this is false"),
    html("ul", { class: "counter-example" }, facts.map((fact) => html("li", {}, fact))),
  ];
}

function logicalForms({ premises = [], answers, utterance }) {
  const readings = answers.flatMap((answer) => answer.readings ?? []);
  const items = [...premises, ...answers].filter((one) => one.logical_form).map(({ sentence, logical_form }) => {
    const own = new Map(readings.filter((one) => one.sentence === sentence).map((one) => [one.logical_form, one.probability]));
    const rows = [...own].map(([form, p]) => [code(form), p === null ? html("td", {}, "?") : shaded(p)]);
    return html("li", {}, sentence, own.size ? table(["reading", utterance ? "literal" : "probability"], rows) : code(logical_form));
  });
  return items.length > 0 && card("Logical forms", html("ul", { class: "forms" }, items));
}

function reasons({ utterance, readings, options = [], situations = [] }) {
  const quoted = (sentence) => (sentence === "silence" ? "nothing" : `“${sentence}”`);
  const choices = options.map(({ sentence, informativity, cost }) => [
    quoted(sentence), html("td", {}, informativity?.toFixed(2) ?? "∞"), html("td", {}, cost.toFixed(2)),
  ]);
  const shifts = situations.map((one) => [
    one.true.map(quoted).join(" and ") || "no alternative",
    html("td", {}, quoted(Object.keys(one.speaker)[0] ?? "silence")), shaded(one.literal), shaded(one.pragmatic),
  ]);
  const senses = readings.map((one) => [code(one.logical_form), shaded(one.literal), shaded(one.probability)]);
  return [
    senses.length > 0 && card(`Readings of “${utterance}”`, table(["reading", "literal", "pragmatic"], senses)),
    choices.length > 0 && card(
      `Why say “${utterance}”?`,
      table(["She could say", "informativity", "cost"], choices),
      html("h3", {}, "How the listener's beliefs shift, from the greatest loss to the greatest gain"),
      html("div", { id: "shifts" }, table(["Also true", "Likeliest choice", "literal", "pragmatic"], shifts)),
    ),
  ];
}

export function cards(reply) {
  const answers = reply.answers.map((answer) =>
    card(answer.sentence, answer.curves ? renderDistributions(answer) : chances(answer), notes(answer.notes), counterExample(answer.counter_example)));
  return [answers, notes(reply.notes ?? []), reply.utterance ? reasons(reply) : [], logicalForms(reply)].flat().filter(Boolean);
}
