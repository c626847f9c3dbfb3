// The menu of classic examples.

import THEORIES from "./theories.json" with { type: "json" };

const argument = (premises, ask, listener = "literal", theory = THEORIES[0].name) => (
  { view: "english", premises: premises.join("\n"), ask: ask.join("\n"), listener, theory, rationality: 4 }
);

function game(worlds, rows, { cost, alpha = 1, depth = 1 } = {}) {
  const [utterances, meaning] = [Object.keys(rows), Object.values(rows)];
  const table = {
    worlds,
    utterances,
    meaning: meaning.map((row) => row.map(String)),
    prior: worlds.map(() => "1"),
    cost: (cost ?? utterances.map(() => 0)).map(String),
  };
  return { view: "game", table, graded: meaning.flat().some((value) => value % 1), alpha, depth };
}

const birds = argument(["Most birds fly.", "Tweety is a bird."], ["Tweety flies."]);
const objects = game(
  ["blue square", "blue circle", "green square"],
  { blue: [1, 1, 0], green: [0, 0, 1], square: [1, 0, 1], circle: [0, 1, 0] },
);

export const DEFAULTS = { ...objects, ...birds };

export const EXAMPLES = {
  "What follows": {
    "Most birds fly": birds,
    "A syllogism": argument(
      ["All poets are dreamers.", "Some bankers are poets."],
      ["Some bankers are dreamers.", "All dreamers are poets."],
    ),
    "The Nixon diamond": argument(
      ["Most Quakers are pacifists.", "Most Republicans are not pacifists.", "Nixon is a Quaker.", "Nixon is a Republican."],
      ["Nixon is a pacifist."],
    ),
    "Taller, so tall?": argument(["John is taller than Mary."], ["John is tall.", "Mary is tall."]),
    "Scope ambiguity": argument(["Every horse didn't jump."], ["No horse jumped."]),
    "Chairs, as published": argument(
      ["Many chairs have four legs.", "Rex is a chair."], ["Rex has four legs."], "literal", "bernardy2018",
    ),
  },
  "What a speaker means": {
    "Some, so not all": argument(
      ["Some students passed."], ["Most students passed.", "All students passed."], "pragmatic",
    ),
    "Or, so not both": argument(["Ann sings or Bob dances."], ["Ann sings and Bob dances."], "pragmatic"),
    "Three, so exactly three": argument(["Three guests left."], ["At least four guests left."], "pragmatic"),
    "How tall is “tall”?": argument(["Al is tall."], ["How tall is Al?"], "pragmatic"),
    "The sorites": argument(
      ["Al is tall."],
      [0.01, 1, 3].map((gap) => `Anyone ${gap} standard deviation${gap === 1 ? "" : "s"} shorter than Al would be tall.`),
      "pragmatic",
    ),
  },
  "Truth tables": {
    "A reference game": objects,
    "Scalar implicature": game(["0", "1", "2", "3"], { none: [1, 0, 0, 0], some: [0, 1, 1, 1], all: [0, 0, 0, 1] }),
    "Hat and glasses": game(["plain", "glasses", "both"], { face: [1, 1, 1], glasses: [0, 1, 1], hat: [0, 0, 1] }),
    "The symmetry problem": game(
      ["not all", "all"], { some: [1, 1], all: [0, 1], "only some": [1, 0] }, { cost: [0, 0, 2], alpha: 2 },
    ),
    "Overinformative colour": game(
      ["small blue", "big blue", "big red"],
      { small: [0.8, 0.2, 0.2], big: [0.2, 0.8, 0.8], blue: [0.99, 0.99, 0.01], red: [0.01, 0.01, 0.99], "small blue": [0.792, 0.198, 0.002] },
      { alpha: 5 },
    ),
  },
};
