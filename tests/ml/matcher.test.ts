import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { range, sum } from "../../src/common/collections.js";
import { describerOf } from "../../src/ml/parents/adoption/features.js";
import { placementFigures } from "../../src/ml/parents/evaluation.js";
import { amongOthers, verdictOn } from "../../src/ml/parents/matcher/answers.js";
import { candidatesFor } from "../../src/ml/parents/matcher/candidates.js";
import { USUAL_SHARES } from "../../src/ml/parents/matcher/causes.js";
import { ConceptIndex } from "../../src/ml/parents/matcher/concept-index.js";
import { examplesOf } from "../../src/ml/parents/matcher/examples.js";
import { PAIR_FEATURE_NAMES, TERM_FEATURE_NAMES } from "../../src/ml/parents/matcher/features.js";
import { hiddenConcepts, solve } from "../../src/ml/parents/matcher/hidden-concepts.js";
import { causesOf, logLikelihoods, MatcherNetwork, probabilitiesOf } from "../../src/ml/parents/matcher/matcher.js";
import { usualMatcherFor } from "../../src/ml/parents/matcher/usual-matcher.js";
import QUICK from "../../src/ml/parents/matcher/quick-weights.json" with { type: "json" };
import STRONG from "../../src/ml/parents/matcher/strong-weights.json" with { type: "json" };
import { phraseOf } from "../../src/ml/parents/taxonomy/phrase.js";
import { queryFor, viewFor } from "../../src/ml/parents/taxonomy/query.js";
import { Taxonomy } from "../../src/ml/parents/taxonomy/taxonomy.js";
import { TermEncoder } from "../../src/ml/parents/taxonomy/terms.js";
import { Typicality } from "../../src/ml/parents/taxonomy/typicality.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { sentenceEncoderFor } from "../../src/models/pretrained.js";
import { readConfig } from "../../src/server/config.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

const ENCODING = { encoder: sentenceEncoderFor("en", {}), lexicon: true };
const QUALIFIERS = "red steel garden kitchen toy electric folding travel glass office baby oak solar wall pocket".split(
  " ",
);
const HEADS = ["lamps", "chairs", "knives", "bags", "clocks", "bowls", "hoses", "tools & parts"];

let encoder, vocabulary, usual;
beforeAll(async () => {
  await startBackend();
  encoder = await TermEncoder.load(ENCODING, { hub: readConfig(process.env).hub });
  const labels = QUALIFIERS.flatMap((qualifier) => HEADS.map((head) => ({ label: `${qualifier} ${head}` })));
  vocabulary = await encoder.concepts(new Random(1).shuffled(labels));
  usual = usualMatcherFor(ENCODING).network;
});

const conceptsOf = (lists) => lists.map((parentIds, id) => ({ ...vocabulary[id], id, parentIds }));
const indexOf = (concepts) => new ConceptIndex(new Taxonomy(concepts));

/** Larger than a shortlist, with a few concepts that have many children. */
const largeGraphs = fc
  .array(fc.nat(), { minLength: 50, maxLength: 90, size: "max" })
  .map((picks) => picks.map((pick, id) => (id === 0 ? [] : [pick % Math.min(id, pick % 2 ? 3 : id)])));

function expectAlike(found, expected, ignored = /^$/) {
  expect(found.anchors.map(({ id }) => id)).toEqual(expected.anchors.map(({ id }) => id));
  const differing = range(found.pairs.length).filter((at) => !(Math.abs(found.pairs[at] - expected.pairs[at]) < 0.002));
  const names = differing.map((at) => PAIR_FEATURE_NAMES[at % PAIR_FEATURE_NAMES.length]);
  expect(names.filter((name) => !ignored.test(name))).toEqual([]);
}

it("ships weights that were learnt on the features that there are", () => {
  for (const { features } of [QUICK, STRONG]) expect(features).toEqual([...PAIR_FEATURE_NAMES, ...TERM_FEATURE_NAMES]);
});

describe("the graph's own examples", () => {
  it.each(["branch", "family"])("meet what a new term would, with the %s hidden", (hiding) => {
    const property = fc.property(fc.oneof(parentLists, largeGraphs), fc.nat(), (lists, pick) => {
      const concepts = conceptsOf(lists);
      const index = indexOf(concepts);
      const query = { ...queryFor(index.taxonomy.node(1 + (pick % (lists.length - 1)))), hiding };
      const view = viewFor(query, index.taxonomy);
      const without = indexOf(concepts.filter(({ id }) => view.has(index.taxonomy.node(id))));
      // The means over the whole graph are not worked out again for each example.
      expectAlike(
        candidatesFor(query, index),
        candidatesFor(concepts[query.node.id], without),
        /^anchorLike(Inner|Leaves)$/,
      );
    });
    fc.assert(property, { ...SEEDED, numRuns: 20 });
  });

  it("go under leaves as well as beside siblings", async () => {
    const index = indexOf(conceptsOf([[], [0], [0], [1], [1], [1], [2], [2], [2]]));
    const examples = examplesOf(await solve(hiddenConcepts(index.taxonomy.nodes, 100, new Random(1)), index));
    const causes = examples.map((example) => causesOf(example)[example.right[0]]);
    expect(causes.toSorted()).toEqual([...Array(6).fill("deeper"), ...Array(6).fill("wider")]);
  });

  it("have a rejected parent among their wrong answers, however unlikely it looks", async () => {
    const index = indexOf(conceptsOf(range(100).map((id) => (id === 0 ? [] : [0]))));
    const shortlist = async () =>
      (await solve(hiddenConcepts([index.taxonomy.node(1)], 1, new Random(1)), index))[0].anchors;
    const before = await shortlist();
    const unlikely = index.taxonomy.nodes.findLast((node) => !before.includes(node));
    index.taxonomy.reject(1, unlikely.id);
    expect(await shortlist()).toContain(unlikely);
  });

  it("describe a family to a hidden leaf as to a new term, for adoption", () => {
    const property = fc.property(largeGraphs, (lists) => {
      // It shares its parent with another leaf, so that the parent is an inner concept without it too.
      const concepts = conceptsOf([...lists, lists.at(-1)]);
      const optionsIn = (taxonomy, query) =>
        describerOf(taxonomy, new Typicality(taxonomy))(query, taxonomy.node(lists.at(-1)[0])).options.flat();
      const whole = new Taxonomy(concepts);
      const hidden = optionsIn(whole, { ...queryFor(whole.nodes.at(-1)), hiding: "alone" });
      expect(hidden).toEqual(
        optionsIn(new Taxonomy(concepts.slice(0, -1)), concepts.at(-1)).map((value) => expect.closeTo(value, 3)),
      );
    });
    fc.assert(property, { ...SEEDED, numRuns: 5 });
  });
});

it("reads an edited graph as it would one that was built so", () => {
  const property = fc.property(largeGraphs, fc.nat(), (lists, pick) => {
    const concepts = conceptsOf(lists);
    const index = indexOf(concepts);
    const query = vocabulary.at(-1);
    candidatesFor(query, index);
    const gone = concepts.pop();
    const id = pick % concepts.length;
    concepts[id] = { ...concepts[id], ...vocabulary.at(-2) };
    index.taxonomy.update([concepts[id]], [gone.id]);
    index.refresh([index.taxonomy.nodes[id], index.taxonomy.nodes[gone.id]]);
    expectAlike(candidatesFor(query, index), candidatesFor(query, indexOf(concepts)));
  });
  fc.assert(property, { ...SEEDED, numRuns: 10 });
});

describe("the network", () => {
  const shortlistsOf = (...sizes) =>
    sizes.map((size) =>
      candidatesFor(vocabulary.at(-1), indexOf(conceptsOf(range(size).map((id) => (id ? [id >> 2] : []))))),
    );

  it("gives a term the same logits whatever is in its batch", () => {
    const terms = shortlistsOf(1, 60, 0, 7);
    const together = usual.logits(terms);
    terms.forEach((term, place) =>
      expect([...together[place]]).toEqual([...usual.logits([term])[0]].map((logit) => expect.closeTo(logit, 3))),
    );
  });

  it("learns a graph's own way to place terms, which has no say in whether they are new", async () => {
    const [term] = shortlistsOf(60);
    const own = new MatcherNetwork(usual.scaling, 8, 1);
    const probabilities = () =>
      probabilitiesOf(logLikelihoods([term], usual, { own, leanings: {} })[0], causesOf(term), USUAL_SHARES);
    const before = probabilities();
    const count = term.anchors.length;
    const option = before.indexOf(Math.min(...before.slice(count, 2 * count)));
    await own.fit([{ ...term, right: [option], offsets: usual.logits([term])[0] }], { epochs: 400 }, new Random(1));
    const after = probabilities();
    expect(after[option]).toBe(Math.max(...after.slice(count, 2 * count)));
    expect([sum(after.slice(0, count)), after.at(-1)]).toEqual(
      [sum(before.slice(0, count)), before.at(-1)].map((share) => expect.closeTo(share, 4)),
    );
  });
});

describe("a list", () => {
  const torn = (...conceptIds) => ({
    likelihoods: { respelt: 0, renamed: 0.2, deeper: 1, wider: 0.1, foreign: 0.1 },
    answers: conceptIds.map((conceptId) => ({
      conceptId,
      cause: "deeper",
      likelihood: 0.9 / conceptIds.length,
      familyShare: 0,
    })),
  });

  it("settles a doubtful term under the parent that its others go under, and leaves it as new as it was", () => {
    const [verdict] = amongOthers([torn(1, 2), torn(2), torn(2), torn(3)]).map((match) =>
      verdictOn(match, USUAL_SHARES),
    );
    expect(verdict.parents[0].conceptId).toBe(2);
    expect(verdict.parents[0].confidence).toBeGreaterThan(
      1.25 * verdictOn(torn(1, 2), USUAL_SHARES).parents[0].confidence,
    );
    expect(sum(verdict.parents.map(({ confidence }) => confidence))).toBeLessThan(1);
    expect(verdict.novelty).toBeCloseTo(verdictOn(torn(1, 2), USUAL_SHARES).novelty, 2);
  });

  it("of one term changes nothing", () => {
    expect(amongOthers([torn(1, 2)])).toEqual([torn(1, 2)]);
  });
});

it.each([
  ["Camera Bags & Cases", ["camera bag", "case", "camera case"], ["bags", "cases"]],
  ["Cat & Dog Beds", ["cat bed", "dog bed"], ["beds"]],
  ["Covers for Garden Chairs", ["cover"], ["covers"]],
  ["&", ["and"], ["and"]],
  ["Vitamin A", ["vitamin a"], ["a"]],
])("reads the things that %j names", (label, readings, heads) => {
  const phrase = phraseOf(label, false);
  expect(phrase.readings.map(({ stems }) => stems.join(" "))).toEqual(
    readings.map((text) => phraseOf(text, false).stems.join(" ")),
  );
  expect(phrase.heads.map((place) => phrase.words[place])).toEqual(heads);
});

it("finds plurals and compounds in WordNet, and nothing where it is left out", () => {
  const sensesOf = (label, lexicon = true) => phraseOf(label, lexicon).readings[0].senses;
  expect(sensesOf("Sofas")).toContain(sensesOf("couch")[0]);
  expect(sensesOf("Tea Pots")).toEqual(sensesOf("teapot"));
  expect([sensesOf("qzxv"), sensesOf("Sofas", false)]).toEqual([[], []]);
});

it("gives finite features to any label", async () => {
  const index = indexOf(conceptsOf([[], [0], [0], [1]]));
  const labels = fc.sample(
    fc.string({ unit: fc.constantFrom(..."ab, &/()-'1水é💡", " of ", " and ", "lamps"), minLength: 1 }),
    { ...SEEDED, numRuns: 200 },
  );
  for (const query of await encoder.queries(
    labels.filter((label) => label.trim()).map((label) => ({ label, path: label })),
  )) {
    const { pairs, context } = candidatesFor(query, index);
    expect([...pairs, ...context].every(Number.isFinite), query.label).toBe(true);
  }
});

it("measures Wu-Palmer similarity by the deepest shared ancestor", () => {
  const { nodes } = new Taxonomy(conceptsOf([[], [0], [1], [1]]));
  const miss = { parents: [nodes[2]], first: nodes[3], rank: 2, confidence: 0.5 };
  expect(placementFigures([miss])).toMatchObject({ hit1: 0, hit5: 1, mrr: 0.5, wuPalmer: (2 * 2) / (3 + 3) });
});
