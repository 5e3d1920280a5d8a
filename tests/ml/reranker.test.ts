import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { describerOf, totalsOf } from "../../src/ml/parents/adoption/features.js";
import { candidatesFor } from "../../src/ml/parents/candidates.js";
import { placementFigures } from "../../src/ml/parents/evaluation.js";
import { featureNames } from "../../src/ml/parents/reranker/features.js";
import { fitRegression } from "../../src/ml/parents/reranker/parent-regression.js";
import { Signals } from "../../src/ml/parents/reranker/signals.js";
import { DEFAULT_TAXOEXPAN, SIGNAL_NAMES } from "../../src/ml/parents/settings.js";
import { AnchorIndex } from "../../src/ml/parents/taxoexpan/anchor-index.js";
import { TaxoExpan } from "../../src/ml/parents/taxoexpan/taxoexpan.js";
import { queryFor } from "../../src/ml/parents/taxonomy/query.js";
import { selfAndDescendants, Taxonomy } from "../../src/ml/parents/taxonomy/taxonomy.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { normalise } from "../../src/ml/vectors.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

beforeAll(startBackend);

const ALL_FEATURES = featureNames(SIGNAL_NAMES);

const signalsOf = async (taxonomy) => new Signals(taxonomy, await fitRegression(taxonomy.nodes));

function conceptsOf(lists) {
  const random = new Random(1);
  return lists.map((parentIds, id) => {
    const vector = normalise(new Float32Array(32).map(() => random.normal()));
    return { id, parentIds, label: `kind ${id % 3} thing`, vector, strong: { label: vector, text: vector } };
  });
}

function candidatesIn(taxonomy, query, regression) {
  const [candidates] = candidatesFor([query], {
    index: new AnchorIndex(taxonomy, new TaxoExpan(32, DEFAULT_TAXOEXPAN)),
    reranking: { signals: new Signals(taxonomy, regression), featureNames: ALL_FEATURES },
  });
  return candidates;
}

/** A hidden concept must meet what it would as a term, in a graph that never had it or anything below it. */
async function expectHiddenLikeNew(lists, id) {
  const concepts = conceptsOf(lists);
  concepts[id].label = "kind of hidden thing";
  const taxonomy = new Taxonomy(concepts);
  const node = taxonomy.node(id);
  const gone = selfAndDescendants(node);
  const without = new Taxonomy(concepts.filter((concept) => !gone.has(taxonomy.node(concept.id))));
  const regression = await fitRegression(without.nodes);
  // Training hides only leaves. The regression can leave out one of those exactly, and not a branch.
  const hidden = candidatesIn(
    taxonomy,
    queryFor(node),
    gone.size === 1 ? await fitRegression(taxonomy.nodes) : regression,
  );
  const fresh = candidatesIn(without, concepts[id], regression);

  const idsOf = ({ anchors, rest }) => [...anchors, ...rest].map(({ id }) => id);
  expect(idsOf(hidden)).toEqual(idsOf(fresh));
  const differing = (values, part) =>
    [...values.keys()].filter((at) => !(Math.abs(values[at] - fresh[part][at]) < 0.002));
  expect(differing(hidden.features, "features").map((at) => ALL_FEATURES[at % ALL_FEATURES.length])).toEqual([]);
  expect(differing(hidden.networkScores, "networkScores")).toEqual([]);
}

/** Larger than a shortlist, with a few concepts that have many children. */
const largeGraphs = fc
  .array(fc.nat(), { minLength: 60, maxLength: 240, size: "max" })
  .map((picks) => picks.map((pick, id) => (id === 0 ? [] : [pick % Math.min(id, pick % 2 ? 3 : id)])));

it("gives a hidden leaf the shortlist and the features that it would get as a term", async () => {
  const property = fc.asyncProperty(fc.oneof(parentLists, largeGraphs), (lists) =>
    expectHiddenLikeNew(lists, lists.length - 1),
  );
  await fc.assert(property, { ...SEEDED, numRuns: 20 });
});

it("hides a concept's descendants with it", async () => {
  const property = fc.asyncProperty(largeGraphs, fc.integer({ min: 1, max: 10 }), expectHiddenLikeNew);
  await fc.assert(property, { ...SEEDED, numRuns: 10 });
});

it("hides an inner concept alone as a graph would be that never had it", async () => {
  const names = ALL_FEATURES.filter((name) => name !== "cohesion");
  const property = fc.asyncProperty(parentLists, fc.nat(), async (lists, pick) => {
    // The children come in another order, which only cohesion and the sample of a large family depend on.
    const concepts = conceptsOf(lists.slice(0, 12));
    const gone = concepts[1 + (pick % (concepts.length - 1))];
    gone.label = "kind of hidden thing";
    const lifted = concepts
      .filter((concept) => concept !== gone)
      .map((concept) => ({
        ...concept,
        parentIds: [...new Set(concept.parentIds.flatMap((id) => (id === gone.id ? gone.parentIds : id)))],
      }));
    const regression = await fitRegression(new Taxonomy(lifted).nodes);
    const featuresIn = (taxonomy, query) => {
      const reranking = { signals: new Signals(taxonomy, regression), featureNames: names };
      const [{ anchors, features }] = candidatesFor([query], { reranking });
      return { ids: anchors.map(({ id }) => id), features };
    };
    const whole = new Taxonomy(concepts);
    const hidden = featuresIn(whole, { ...queryFor(whole.node(gone.id)), isInserted: true });
    const fresh = featuresIn(new Taxonomy(lifted), gone);
    expect(hidden.ids).toEqual(fresh.ids);
    const differing = [...hidden.features.keys()].filter(
      (at) => !(Math.abs(hidden.features[at] - fresh.features[at]) < 0.002),
    );
    expect(differing.map((at) => names[at % names.length])).toEqual([]);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 20 });
});

it("describes a family to a hidden leaf as it would to a new term, for adoption", () => {
  const property = fc.property(largeGraphs, (lists) => {
    // It shares its parent with another leaf, so that the parent is an inner concept without it too.
    const concepts = conceptsOf([...lists, lists.at(-1)]);
    const describe = (taxonomy, query) =>
      describerOf(taxonomy, totalsOf(taxonomy))(query, taxonomy.node(lists.at(-1)[0])).options.flat();
    const whole = new Taxonomy(concepts);
    const hidden = describe(whole, { ...queryFor(whole.nodes.at(-1)), isInserted: true });
    const fresh = describe(new Taxonomy(concepts.slice(0, -1)), concepts.at(-1));
    expect(hidden).toEqual(fresh.map((value) => expect.closeTo(value, 3)));
  });
  fc.assert(property, { ...SEEDED, numRuns: 5 });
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

it("measures Wu-Palmer similarity by the deepest shared ancestor", () => {
  const { nodes } = new Taxonomy(conceptsOf([[], [0], [1], [1]]));
  const miss = { parents: [nodes[2]], first: nodes[3], rank: 2, confidence: 0.5 };
  expect(placementFigures([miss])).toMatchObject({ hit1: 0, hit5: 1, mrr: 0.5, wuPalmer: (2 * 2) / (3 + 3) });
});
