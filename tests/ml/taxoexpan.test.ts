import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { mean, range, sum } from "../../src/common/collections.js";
import { egonetOf } from "../../src/ml/parents/taxoexpan/egonet.js";
import { AnchorIndex } from "../../src/ml/parents/taxoexpan/anchor-index.js";
import { placementFigures, rankOf } from "../../src/ml/parents/evaluation.js";
import { trainingBatches } from "../../src/ml/parents/taxoexpan/self-supervision.js";
import { DEFAULT_TAXOEXPAN } from "../../src/ml/parents/settings.js";
import { infoNce, TaxoExpan } from "../../src/ml/parents/taxoexpan/taxoexpan.js";
import { selfAndDescendants, Taxonomy } from "../../src/ml/parents/taxonomy/taxonomy.js";
import { trainTaxoExpan } from "../../src/ml/parents/taxoexpan/train-taxoexpan.js";
import { Random } from "../../src/ml/random.js";
import { startBackend } from "../../src/ml/tensor/backend.js";
import { matrix } from "../../src/ml/tensor/values.js";
import { dot, normalise, rowsOf, softmax } from "../../src/ml/vectors.js";
import { parentLists, SEEDED } from "../support/arbitraries.js";

const WIDTH = 8;

function conceptsOf(lists, seed = 1) {
  const random = new Random(seed);
  const vector = () => normalise(new Float32Array(WIDTH).map(() => random.normal()));
  return lists.map((parentIds, id) => ({ id, parentIds, label: `${id}`, vector: vector() }));
}

const TREE = Array.from({ length: 30 }, (_, id) => (id === 0 ? [] : [Math.floor((id - 1) / 3)]));

beforeAll(startBackend);

it("scores an egonet as the paper's formulas do, written out with plain numbers", () => {
  const network = new TaxoExpan(WIDTH, DEFAULT_TAXOEXPAN);
  const weights = network.parameters.values();
  const noise = new Random(3);
  for (const values of Object.values(weights)) values.forEach((_, at) => (values[at] += 0.3 * noise.normal()));
  network.parameters.assign(weights);
  const { nodes } = new Taxonomy(conceptsOf([[], [0], [1], [1], []]));
  const query = nodes[4].vector;

  // A parent, the anchor and two children. Each hears itself and the concept above it.
  const positions = [0, 1, 2, 2];
  const heard = [[0], [1, 0], [2, 1], [3, 1]];
  const times = (row, values) =>
    range(WIDTH).map((to) => sum(range(row.length).map((from) => row[from] * values[from * WIDTH + to])));
  const propagate = (states, layer, heads) => {
    const of = (name) => weights[`layer${layer}.${name}`];
    const table = rowsOf(of("position.table"), 50);
    const projected = states.map((state, node) =>
      times([...state, ...table[positions[node]]], [...of("weight"), ...of("position.weight")]),
    );
    const share = (node, end, head) =>
      sum(
        range(WIDTH).map((column) =>
          Math.floor(column / (WIDTH / heads)) === head ? projected[node][column] * of(`attention.${end}`)[column] : 0,
        ),
      );
    return heard.map((sources, target) =>
      range(WIDTH).map((column) => {
        const head = Math.floor(column / (WIDTH / heads));
        const logits = sources.map((source) => share(source, "source", head) + share(target, "target", head));
        const attention = softmax(Float32Array.from(logits, (logit) => Math.max(logit, 0.2 * logit)));
        return sum(sources.map((source, place) => attention[place] * projected[source][column]));
      }),
    );
  };
  const elu = (value) => (value > 0 ? value : Math.expm1(value));
  const hidden = propagate(
    nodes.slice(0, 4).map(({ vector }) => vector),
    0,
    4,
  ).map((state) => state.map(elu));
  const output = propagate(hidden, 1, 1);
  const importance = positions.map((position) => Math.log1p(Math.exp(weights.readout[position])));
  const readout = range(WIDTH).map(
    (column) => sum(output.map((state, node) => importance[node] * state[column])) / sum(importance),
  );
  const expected = 20 * dot(Float32Array.from(times(readout, weights.bilinear)), query);

  expect(network.match(network.keys([egonetOf(nodes[1])]), matrix([query])).dataSync()[0]).toBeCloseTo(expected, 2);
});

it("counts each negative in InfoNCE as often as its weight says", () => {
  const scores = tf.tensor2d([[2, 3, 5, 7].map(Math.log)]);
  const loss = infoNce(scores, { positives: [0], weights: Float32Array.of(1, 2, 0, 1) });
  expect(loss.dataSync()[0]).toBeCloseTo(-Math.log(2 / (2 + 2 * 3 + 7)), 4);
});

it("counts a leaf as a negative as much as a large family, though shared batches draw it less often", () => {
  const lists = range(1000).map((id) => (id === 0 ? [] : [id <= 10 ? 0 : 1 + (id % 10)]));
  const batches = [...trainingBatches(new Taxonomy(conceptsOf(lists)), "SHARED", new Random(1))];
  const weightsOfLeaves = batches.map(({ egonets, weights }) =>
    sum(egonets.map(({ anchor }, column) => (anchor.id > 10 ? weights[column] : 0))),
  );
  expect(mean(weightsOfLeaves) / 989).toBeCloseTo(1, 1);
});

it("lowers its loss, and keeps the epoch that places the held-out leaves best", async () => {
  const concepts = conceptsOf(TREE);
  const heldOut = concepts.slice(-6);
  const taxonomy = new Taxonomy(concepts.slice(0, -6));
  const epochs = [];
  const settings = { ...DEFAULT_TAXOEXPAN, learningRate: 0.02, maxEpochs: 8, patience: 8 };
  const { network } = await trainTaxoExpan(
    taxonomy,
    heldOut,
    settings,
    async (_, epoch) => epoch && epochs.push(epoch),
  );
  const mrrOf = (scorer) => {
    const rows = [...new AnchorIndex(taxonomy, scorer).scores(heldOut)];
    return mean(rows.map((scores, leaf) => 1 / rankOf(scores, heldOut[leaf].parentIds)));
  };
  const mrrs = [mrrOf(new TaxoExpan(WIDTH, settings)), ...epochs.map(({ validation }) => validation.mrr)];
  expect(epochs.at(-1).loss).toBeLessThan(epochs[0].loss / 2);
  expect(mrrs.at(-1)).toBeLessThan(Math.max(...mrrs));
  expect(mrrOf(network)).toBeCloseTo(Math.max(...mrrs), 5);
});

describe("gradients", () => {
  const variants = ["GCN", "GAT"].flatMap((propagation) =>
    [true, false].flatMap((positionEmbeddings) =>
      ["MEAN", "WEIGHTED_MEAN", "CONCATENATION"].flatMap((readout) =>
        ["LOG_BILINEAR", "MLP"].map((matcher) => ({ propagation, positionEmbeddings, readout, matcher })),
      ),
    ),
  );

  it.each(variants)("match finite differences for %j", (variant) => {
    const network = new TaxoExpan(WIDTH, { ...DEFAULT_TAXOEXPAN, ...variant });
    const [batch] = trainingBatches(new Taxonomy(conceptsOf(TREE)), "SHARED", new Random(1));
    const loss = () =>
      infoNce(network.match(network.keys(batch.egonets), matrix(batch.queries.map((query) => query.vector))), batch);
    // Away from the start, where many values sit on LeakyReLU's kink.
    const noise = new Random(3);
    const start = network.parameters.values();
    for (const values of Object.values(start)) values.forEach((_, at) => (values[at] += 0.3 * noise.normal()));
    network.parameters.assign(start);
    const { grads } = tf.variableGrads(loss, network.parameters.variables);

    Object.keys(start).forEach((name, index) => {
      const gradient = grads[network.parameters.variables[index].name].dataSync();
      const random = new Random(index);
      const tolerance = 0.003 + 0.03 * Math.sqrt(dot(gradient, gradient));
      for (const direction of [gradient.slice(), gradient.map(() => random.normal())].map(normalise)) {
        const lossAt = (distance) => {
          network.parameters.assign({
            ...start,
            [name]: start[name].map((value, at) => value + distance * direction[at]),
          });
          return tf.tidy(() => loss().dataSync()[0]);
        };
        // At a kink the two sides differ, and the gradient is one of them.
        const slopes = [-0.002, 0.002].map((step) => (lossAt(step) - lossAt(0)) / step);
        expect(dot(gradient, direction), name).toBeGreaterThan(Math.min(...slopes) - tolerance);
        expect(dot(gradient, direction), name).toBeLessThan(Math.max(...slopes) + tolerance);
      }
    });
  });
});

describe.each(["SHARED", "PRIVATE"])("with %s negatives", (negatives) => {
  function* scoredPairs(lists) {
    for (const batch of trainingBatches(new Taxonomy(conceptsOf(lists)), negatives, new Random(1))) {
      for (const [row, query] of batch.queries.entries()) {
        for (const [column, egonet] of batch.egonets.entries()) {
          const positive = batch.positives[row] === column;
          if (positive) expect(batch.weights[row * batch.egonets.length + column]).toBe(1);
          if (batch.weights[row * batch.egonets.length + column] > 0) yield { query, egonet, positive };
        }
      }
    }
  }

  it("a query never appears in an egonet that it is scored against", () => {
    const property = fc.property(parentLists, (lists) =>
      [...scoredPairs(lists)].every(
        ({ query, egonet: { parents, anchor, children } }) => ![...parents, anchor, ...children].includes(query),
      ),
    );
    fc.assert(property, SEEDED);
  });

  it("each edge is a positive once, and no parent or descendant is a negative", () => {
    const property = fc.property(parentLists, (lists) => {
      const pairs = [...scoredPairs(lists)];
      expect(pairs.filter(({ positive }) => positive)).toHaveLength(lists.flat().length);
      return pairs.every(
        ({ query, egonet: { anchor }, positive }) =>
          query.parents.includes(anchor) === positive && !selfAndDescendants(query).has(anchor),
      );
    });
    fc.assert(property, SEEDED);
  });
});

describe("serving", () => {
  const scoresOf = (taxonomy, query) =>
    [...new AnchorIndex(taxonomy, new TaxoExpan(WIDTH, DEFAULT_TAXOEXPAN)).scores([query])][0];

  it("scores a placed leaf as it would if the leaf were new", () => {
    const concepts = conceptsOf(TREE);
    const whole = new Taxonomy(concepts);
    const placed = scoresOf(whole, { vector: concepts[29].vector, node: whole.node(29) });
    scoresOf(new Taxonomy(concepts.slice(0, 29)), concepts[29]).forEach((score, slot) =>
      expect(placed[slot]).toBeCloseTo(score, 4),
    );
    expect(placed[29]).toBe(-Infinity);
  });

  it("gives the same scores after edits as when built afresh", () => {
    const property = fc.property(parentLists, parentLists, (before, after) => {
      const taxonomy = new Taxonomy(conceptsOf(before));
      const index = new AnchorIndex(taxonomy, new TaxoExpan(WIDTH, DEFAULT_TAXOEXPAN));
      const concepts = conceptsOf(after);
      const edited = concepts.filter(({ id }) => `${before[id]}` !== `${after[id]}`);
      index.refresh(taxonomy.update(edited, [...before.keys()].slice(after.length)));
      const [followed] = index.scores(concepts.slice(0, 1));
      scoresOf(new Taxonomy(concepts), concepts[0]).forEach((score, slot) =>
        expect(followed[slot]).toBeCloseTo(score, 3),
      );
      expect([...followed.slice(after.length)].filter(Number.isFinite)).toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 30 });
  });
});

it("counts ties against the right answer, and takes the true reciprocal rank", () => {
  expect(rankOf(Float32Array.of(1, 1, 1, 0), [1])).toBe(3);
  expect(rankOf(Float32Array.of(5, 1, 5, 9), [0, 2])).toBe(2);
  const root = { parents: [] };
  const placements = [1, 4, 10, 20].map((rank) => ({ rank, first: root, parents: [root], confidence: 0.5 }));
  expect(placementFigures(placements)).toMatchObject({ examples: 4, hit1: 0.25, hit5: 0.5, mrr: expect.closeTo(0.35) });
});
