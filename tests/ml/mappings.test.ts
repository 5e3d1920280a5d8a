import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { sum } from "../../src/common/collections.js";
import { Crosswalk } from "../../src/ml/mappings/crosswalk.js";
import ENGLISH from "../../src/ml/mappings/english-weights.json" with { type: "json" };
import MULTILINGUAL from "../../src/ml/mappings/multilingual-weights.json" with { type: "json" };
import { cosineOf, smallVectorOf } from "../../src/ml/mappings/small-vector.js";
import { TermEncoder } from "../../src/ml/parents/taxonomy/terms.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { dot, normalise } from "../../src/ml/vectors.js";
import { sentenceEncoderFor } from "../../src/models/pretrained.js";
import { readConfig } from "../../src/server/config.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

const OURS = [
  ...["Pets", "Pets > Dogs", "Pets > Dogs > Food", "Pets > Dogs > Toys", "Pets > Cats", "Pets > Cats > Food"],
  ...["Pets > Cats > Toys", "Kitchen", "Kitchen > Knives", "Kitchen > Frying Pans", "Garden", "Garden > Lawn Mowers"],
];

const loadEncoder = (language) =>
  TermEncoder.load(
    { encoder: sentenceEncoderFor(language, {}), lexicon: language === "en" },
    { hub: readConfig(process.env).hub },
  );
let english;

beforeAll(async () => {
  await startBackend();
  english = await loadEncoder("en");
});

function conceptsOf(paths) {
  return paths.map((path, id) => {
    const steps = path.split(" > ");
    const parentId = paths.indexOf(steps.slice(0, -1).join(" > "));
    return { id, label: steps.at(-1), parentIds: parentId < 0 ? [] : [parentId] };
  });
}

/** A function from a path of the source, and the decisions so far, to its answers. */
async function mapperOf(paths, encoder = english) {
  const sides = { source: conceptsOf(paths), target: conceptsOf(OURS) };
  const crosswalk = await Crosswalk.of(sides, { encoder, isEnglish: encoder === english });
  return async (path, { approved = [], rejected = [] } = {}) => {
    const [answers] = await crosswalk.answer({ conceptIds: [paths.indexOf(path)], approved, rejected, limit: 20 });
    return answers.map(({ relation, targetId, confidence }) => ({ relation, target: OURS[targetId], confidence }));
  };
}

it("tells namesakes apart by their parents, and gives a narrower concept its broader match", async () => {
  const paths = ["Cat Supplies", "Cat Supplies > Food", "Dog Supplies", "Dog Supplies > Food", "Knives"];
  const answersTo = await mapperOf([...paths, "Knives > Bread Knives"]);
  expect((await answersTo("Cat Supplies > Food"))[0].target).toBe("Pets > Cats > Food");
  expect((await answersTo("Dog Supplies > Food"))[0].target).toBe("Pets > Dogs > Food");
  expect((await answersTo("Knives > Bread Knives"))[0]).toMatchObject({
    relation: "BROAD",
    target: "Kitchen > Knives",
  });
});

it("follows a decision on a concept's parent, and drops a rejected answer", async () => {
  const answersTo = await mapperOf(["Range 7", "Range 7 > Toys"]);
  for (const animal of ["Pets > Dogs", "Pets > Cats"]) {
    const approved = [{ conceptId: 0, relation: "EXACT", targetId: OURS.indexOf(animal) }];
    expect((await answersTo("Range 7 > Toys", { approved }))[0].target).toBe(`${animal} > Toys`);
  }
  const [{ relation, target }] = await answersTo("Range 7 > Toys");
  const rejected = [{ conceptId: 1, relation, targetId: OURS.indexOf(target) }];
  expect(await answersTo("Range 7 > Toys", { rejected })).not.toContainEqual(
    expect.objectContaining({ relation, target }),
  );
});

it("is not sure that a list of two things is exactly one of them", async () => {
  const answersTo = await mapperOf(["Kitchen", "Kitchen > Knives & Chopping Boards", "Pets", "Garden"]);
  const exact = (await answersTo("Kitchen > Knives & Chopping Boards")).filter(({ relation }) => relation === "EXACT");
  expect(sum(exact.map(({ confidence }) => confidence))).toBeLessThan(0.5);
});

it("maps across languages", async () => {
  const answersTo = await mapperOf(["Küche", "Küche > Messer", "Hunde", "Hunde > Spielzeug"], await loadEncoder("de"));
  expect((await answersTo("Küche > Messer"))[0].target).toBe("Kitchen > Knives");
  expect((await answersTo("Hunde > Spielzeug"))[0].target).toBe("Pets > Dogs > Toys");
});

it("answers for every concept of any hierarchy, with probabilities that add up to 1 at most", async () => {
  const labels = ["Food", "Toys", "Dogs", "&", "12", "of the", "猫"];
  const conceptsIn = (lists) => lists.map((parentIds, id) => ({ id, label: labels[id % labels.length], parentIds }));

  const property = fc.asyncProperty(parentLists, parentLists, async (from, to) => {
    const sides = { source: conceptsIn(from), target: conceptsIn(to) };
    const crosswalk = await Crosswalk.of(sides, { encoder: english, isEnglish: true });
    for (const answers of await crosswalk.answer({
      conceptIds: [...from.keys()],
      approved: [],
      rejected: [],
      limit: 99,
    })) {
      const total = sum(answers.map(({ confidence }) => confidence));
      expect(total).toBeGreaterThan(0);
      expect(total).toBeLessThan(1.001);
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 15 });
});

it("has weights for the same features in every round", () => {
  const widths = [...ENGLISH, ...MULTILINGUAL].map(({ scaling }) => [
    scaling.pairs.means.length,
    scaling.context.means.length,
  ]);
  expect(new Set(widths.map(String)).size).toBe(1);
});

it("keeps a cosine in a byte a column", () => {
  const random = new Random(1);
  const [a, b] = [0, 0].map(() => normalise(Float32Array.from({ length: 768 }, () => 0.5 + random.normal())));
  expect(cosineOf(smallVectorOf(a), smallVectorOf(b))).toBeCloseTo(dot(a, b), 2);
});
