import { beforeAll, expect, it } from "vitest";
import { mean, range } from "../../src/common/collections.js";
import { Signals } from "../../src/ml/parents/reranker/signals.js";
import { scoreParents } from "../../src/ml/parents/scoring.js";
import { untrainedMembers, usualReranker } from "../../src/ml/parents/serving/self-fit.js";
import { isPlacedLeaf, Taxonomy } from "../../src/ml/parents/taxonomy/taxonomy.js";
import { calibrate, examplesOf, trainRerankers } from "../../src/ml/parents/train-members.js";
import { UNCORRECTED } from "../../src/ml/probability/calibration.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { normalise } from "../../src/ml/vectors.js";

beforeAll(startBackend);

const WIDTH = 40;
const ANCHORS = range(4).map((id) => ({ id, parents: [] }));

/** Trains on noise, in which the first feature of the right anchor is raised by `hint`. */
async function trainOnNoise(hint) {
  const random = new Random(1);
  const examples = range(120).map(() => {
    const right = random.below(ANCHORS.length);
    const features = new Float32Array(ANCHORS.length * WIDTH).map(() => random.normal());
    features[right * WIDTH] += hint;
    const networkScores = new Float32Array(ANCHORS.length);
    return { anchors: ANCHORS, rest: [], features, networkScores, right: [right], leaf: { parents: [ANCHORS[right]] } };
  });
  const folds = { unseen: examples.slice(0, 30), others: examples.slice(30) };
  const { placements } = await trainRerankers(folds, WIDTH, random, async () => {});
  return {
    hit1: mean(placements.map(({ rank }) => Number(rank === 1))),
    confidence: mean(placements.map(({ confidence }) => confidence)),
  };
}

it("learns a feature that tells the right anchor", async () => {
  expect((await trainOnNoise(5)).hit1).toBeGreaterThan(0.85);
});

it("measures no skill, and claims none, where there is nothing to learn", async () => {
  const { hit1, confidence } = await trainOnNoise(0);
  expect(hit1).toBeLessThan(0.4);
  expect(confidence).toBeLessThan(0.4);
});

it("gives the mean of its members' calibrated probabilities", () => {
  const networkScores = Float32Array.of(0, Math.log(4));
  const candidates = { anchors: ANCHORS.slice(0, 2), rest: [], features: new Float32Array(), networkScores };
  const members = [UNCORRECTED, { slope: 0.5, offset: -Math.log(2) }].map((calibration) => ({
    networkWeight: 1,
    calibration,
  }));
  expect(scoreParents(members, candidates)).toEqual([
    { anchor: ANCHORS[1], confidence: expect.closeTo((0.8 + 0.5) / 2) },
    { anchor: ANCHORS[0], confidence: expect.closeTo((0.2 + 0.2) / 2) },
  ]);
});

function largerThanAShortlist(featureNames) {
  const random = new Random(1);
  const taxonomy = new Taxonomy(
    range(100).map((id) => {
      const vector = normalise(new Float32Array(16).map(() => random.normal()));
      const parentIds = id === 0 ? [] : [Math.floor(id / 10)];
      return { id, parentIds, label: `thing ${id}`, vector, strong: { label: vector, text: vector } };
    }),
  );
  return { taxonomy, source: { reranking: { signals: new Signals(taxonomy), featureNames } } };
}

it("trains on a rejected parent as a wrong answer, however unlikely it looks", () => {
  const { taxonomy, source } = largerThanAShortlist(["depth"]);
  const leaf = taxonomy.nodes.at(-1);
  const unlikeliest = examplesOf([leaf], source).next().value.rest.at(-1);
  taxonomy.reject(leaf.id, unlikeliest.id);
  const [{ anchors, right }] = examplesOf([leaf], source);
  expect(anchors).toContain(unlikeliest);
  expect(right).not.toContain(anchors.indexOf(unlikeliest));
});

it("is less sure on an untrained graph than a calibration on its leaves would be", async () => {
  const { reranker, featureNames } = usualReranker();
  const { taxonomy, source } = largerThanAShortlist(featureNames);
  const examples = [...examplesOf(taxonomy.nodes.filter(isPlacedLeaf), source)];
  const { members } = await calibrate({ reranker, networkWeight: 0 }, examples);
  const cautious = await untrainedMembers(reranker, taxonomy, source);
  const confidenceOf = (ensemble) => scoreParents(ensemble, examples[0])[0].confidence;
  expect(confidenceOf(cautious)).toBeLessThan(0.9 * confidenceOf(members));
});
