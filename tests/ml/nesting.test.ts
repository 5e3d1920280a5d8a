import fc from "fast-check";
import { expect, it } from "vitest";
import { bestTree, TOP } from "../../src/ml/parents/nesting/arborescence.js";
import { chooseJointly } from "../../src/ml/parents/nesting/nest-terms.js";
import { SEEDED } from "../support/arbitraries.js";

/** For each node, a weight for the top and for every node. */
const weightTables = fc.integer({ min: 1, max: 5 }).chain((size) =>
  fc.array(fc.array(fc.integer({ min: 1, max: 20 }), { minLength: size + 1, maxLength: size + 1 }), {
    minLength: size,
    maxLength: size,
  }),
);

function isTree(parents) {
  return parents.every((_, node) => {
    for (let steps = 0; steps <= parents.length && node !== TOP; steps++) node = parents[node];
    return node === TOP;
  });
}

it("finds the tree that trying every one finds", () => {
  const property = fc.property(weightTables, (table) => {
    const total = (parents) => parents.reduce((sum, parent, node) => sum + table[node][parent + 1], 0);
    const everyChoice = table.reduce(
      (chosen, row) => chosen.flatMap((some) => row.map((_, at) => [...some, at - 1])),
      [[]],
    );
    const parents = bestTree(table.map((row) => row.map((weight, at) => ({ parent: at - 1, weight }))));
    expect([isTree(parents), total(parents)]).toEqual([true, Math.max(...everyChoice.filter(isTree).map(total))]);
  });
  fc.assert(property, SEEDED);
});

it("offers no alternative that is surer than the tree's choice, or that would close a cycle with it", () => {
  const property = fc.property(weightTables, (table) => {
    const options = table.map((row, term) =>
      row
        .map((weight, at) => ({ place: at === 0 ? null : at - 1, confidence: weight / 100 }))
        .filter(({ place }) => place !== term)
        .sort((a, b) => b.confidence - a.confidence),
    );
    const chosen = chooseJointly(options);
    const parents = chosen.map(([first]) => first.place ?? TOP);
    chosen.forEach((own, term) => {
      for (const { place, confidence } of own)
        expect([isTree(parents.with(term, place ?? TOP)), confidence <= own[0].confidence]).toEqual([true, true]);
    });
  });
  fc.assert(property, SEEDED);
});
