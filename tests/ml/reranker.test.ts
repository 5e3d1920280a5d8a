import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { range } from "../../src/common/collections.js";
import { calibrated, calibrationError, fitCalibration, precisionCurve } from "../../src/ml/probability/calibration.js";
import { placementFigures } from "../../src/ml/parents/evaluation.js";
import { featureNames } from "../../src/ml/parents/reranker/features.js";
import { fitRegression } from "../../src/ml/parents/reranker/parent-regression.js";
import { queryFor } from "../../src/ml/parents/taxonomy/query.js";
import { SIGNAL_NAMES } from "../../src/ml/parents/settings.js";
import { Signals } from "../../src/ml/parents/reranker/signals.js";
import { shortlistFor } from "../../src/ml/parents/reranker/stacked-ranker.js";
import { selfAndDescendants, Taxonomy } from "../../src/ml/parents/taxonomy/taxonomy.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { normalise } from "../../src/ml/vectors.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

beforeAll(startBackend);

const signalsOf = async (taxonomy) => new Signals(taxonomy, await fitRegression(taxonomy.nodes));

function conceptsOf(lists) {
  const random = new Random(1);
  return lists.map((parentIds, id) => {
    const vector = normalise(new Float32Array(32).map(() => random.normal()));
    return { id, parentIds, label: `kind ${id % 3} thing`, vector, strong: { label: vector, text: vector } };
  });
}

it("never shortlists a concept or its descendants, and sees a hidden leaf as it sees a new term", async () => {
  const names = featureNames(SIGNAL_NAMES);
  // Word rarities do count the hidden leaf.
  const exact = range(names.length).filter((column) =>
    /^(encoder|label|text)\.|childCount|isLeaf|leafChildren|childrenWith/.test(names[column]),
  );
  const property = fc.asyncProperty(parentLists, async (lists) => {
    const concepts = conceptsOf(lists);
    const taxonomy = new Taxonomy(concepts);
    const signals = await signalsOf(taxonomy);
    for (const node of taxonomy.nodes) {
      const { anchors, features } = shortlistFor(queryFor(node), signals, names);
      expect(anchors.filter((anchor) => selfAndDescendants(node).has(anchor))).toEqual([]);
      expect(features.every(Number.isFinite)).toBe(true);
    }
    const byAnchor = ({ anchors, features }) =>
      Object.fromEntries(
        anchors.map(({ id }, row) => [
          id,
          exact
            .filter((column) => !names[column].endsWith("path"))
            .map((column) => features[row * names.length + column]),
        ]),
      );
    const hidden = shortlistFor(queryFor(taxonomy.nodes.at(-1)), signals, names);
    expect(byAnchor(hidden)).toEqual(
      byAnchor(shortlistFor(concepts.at(-1), await signalsOf(new Taxonomy(concepts.slice(0, -1))), names)),
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});

it("regresses a hidden leaf as a regression that never saw it does", async () => {
  const property = fc.asyncProperty(parentLists, async (lists) => {
    const concepts = conceptsOf([...lists, [0]]);
    const [whole, rest] = [new Taxonomy(concepts), new Taxonomy(concepts.slice(0, -1))];
    const hidden = (await signalsOf(whole)).compare(queryFor(whole.nodes.at(-1)));
    const fresh = (await signalsOf(rest)).compare(concepts.at(-1));
    for (const anchor of rest.nodes) {
      expect(hidden.asParent(whole.node(anchor.id))).toBeCloseTo(fresh.asParent(anchor), 3);
      expect(hidden.membership(whole.node(anchor.id))).toBeCloseTo(fresh.membership(anchor), 3);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});

it("regresses a concept that was added after the fit as it does a new term", async () => {
  const property = fc.asyncProperty(parentLists, async (lists) => {
    const concepts = conceptsOf([...lists, [0]]);
    concepts.at(-1).label = "latecomer";
    const [whole, rest] = [new Taxonomy(concepts), new Taxonomy(concepts.slice(0, -1))];
    const regression = await fitRegression(rest.nodes);
    const added = new Signals(whole, regression).compare(queryFor(whole.nodes.at(-1)));
    const fresh = new Signals(rest, regression).compare(concepts.at(-1));
    for (const anchor of rest.nodes) {
      expect(added.asParent(whole.node(anchor.id))).toBeCloseTo(fresh.asParent(anchor), 3);
      expect(added.membership(whole.node(anchor.id))).toBeCloseTo(fresh.membership(anchor), 3);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});

it("calibrates overconfident answers", () => {
  const random = new Random(1);
  const draw = () =>
    range(3000).map(() => {
      const confidence = 0.01 + 0.98 * random.next();
      return { confidence, isRight: random.next() < calibrated(confidence, { slope: 0.5, offset: -0.7 }) };
    });
  const [fit, fresh] = [fitCalibration(draw()), draw()];
  const corrected = fresh.map((answer) => ({ ...answer, confidence: calibrated(answer.confidence, fit) }));
  expect(calibrationError(fresh)).toBeGreaterThan(0.1);
  expect(calibrationError(corrected)).toBeLessThan(0.03);
  for (const { threshold, precision } of precisionCurve(corrected)) expect(precision).toBeGreaterThan(threshold - 0.1);
});

it("measures Wu-Palmer similarity by the deepest shared ancestor", () => {
  const { nodes } = new Taxonomy(conceptsOf([[], [0], [1], [1]]));
  const miss = { parents: [nodes[2]], first: nodes[3], rank: 2, confidence: 0.5 };
  expect(placementFigures([miss])).toMatchObject({ hit1: 0, hit5: 1, mrr: 0.5, wuPalmer: (2 * 2) / (3 + 3) });
});
