// Training examples from the taxonomy itself: each edge is a query and its right parent.
import { chunks, unique } from "../../../common/collections.js";
import type { Random } from "../../random.js";
import { type Egonet, egonetOf } from "./egonet.js";
import type { TaxoExpanSettings } from "../settings.js";
import { couldBeLeaf, selfAndDescendants, type Taxonomy, type TaxonomyNode } from "../taxonomy/taxonomy.js";

/** The sizes of a batch, for each way of drawing negatives. */
const SHARED = { queries: 256, sampledAnchors: 256 };
const PRIVATE = { queries: 32, negatives: 31 };
/** Keeps an epoch short on a large taxonomy, so that early stopping can act. */
const EDGES_PER_EPOCH = 10_000;
/** A batch is hidden from the graph, which must still look like itself. */
const MAX_HIDDEN_SHARE = 0.1;
/** Of the parents that could be leaves: those that lose all their children in a batch. */
const EMPTIED_SHARE = 1 / 3;

interface Pair {
  query: TaxonomyNode;
  parent: TaxonomyNode;
}

export interface TrainingBatch {
  queries: TaxonomyNode[];
  egonets: Egonet[];
  /** By query: the egonet of its parent. */
  positives: number[];
  /** [queries, egonets]: how many negatives each egonet counts as. 0 where the query is not scored against it. */
  weights: Float32Array;
}

export function* trainingBatches(
  taxonomy: Taxonomy,
  negatives: TaxoExpanSettings["negatives"],
  random: Random,
): Generator<TrainingBatch> {
  const pairs = taxonomy.nodes.flatMap((query) => query.parents.map((parent) => ({ query, parent })));
  const maxQueries = negatives === "SHARED" ? SHARED.queries : PRIVATE.queries;
  const size = Math.min(maxQueries, Math.ceil(MAX_HIDDEN_SHARE * pairs.length));
  for (const batch of chunks(random.sample(pairs, EDGES_PER_EPOCH), size)) {
    yield negatives === "SHARED"
      ? sharedBatch(batch, taxonomy.nodes, random, pairs.length)
      : privateBatch(batch, taxonomy.nodes, random);
  }
}

/** Hides all the queries, encodes their parents and a sample of anchors once, and scores all against all. */
function sharedBatch(pairs: Pair[], nodes: TaxonomyNode[], random: Random, edgeCount: number): TrainingBatch {
  const queries = pairs.map(({ query }) => query);
  const hidden = hiddenWith(pairs, random);
  const sampled = random.sample(nodes, SHARED.sampledAnchors);
  const ofQueries = pairs.flatMap(({ parent, query }) => [parent, ...(query.rejected ?? [])]);
  const anchors = unique([...ofQueries, ...sampled]);
  // Anchors with many children are in most batches. Uncorrected, that would teach the network to avoid them.
  // So each is weighed by one over its chance of being in a batch.
  const anchorWeights = anchors.map(({ children }) => {
    const chanceNotSampled = 1 - sampled.length / nodes.length;
    const chanceNoChildIsQuery = (1 - pairs.length / edgeCount) ** children.length;
    return 1 / (1 - chanceNotSampled * chanceNoChildIsQuery);
  });
  const positives = pairs.map(({ parent }) => anchors.indexOf(parent));
  const weights = new Float32Array(queries.length * anchors.length);
  queries.forEach((query, row) => {
    const excluded = notNegatives(query);
    anchors.forEach((anchor, column) => {
      if (!excluded.has(anchor)) weights[row * anchors.length + column] = anchorWeights[column];
    });
    weights[row * anchors.length + positives[row]] = 1;
  });
  return { queries, egonets: anchors.map((anchor) => egonetOf(anchor, hidden, random)), positives, weights };
}

/** The paper's way: each query has egonets of its own. */
function privateBatch(pairs: Pair[], nodes: TaxonomyNode[], random: Random): TrainingBatch {
  // For each query, the egonet of its parent and then those of its negatives.
  const groups = pairs.map(({ query, parent }) => {
    const excluded = notNegatives(query);
    const drawn = Array.from({ length: PRIVATE.negatives }, () => nodes[random.below(nodes.length)]);
    const negatives = [...(query.rejected ?? []), ...drawn].filter((anchor) => !excluded.has(anchor));
    const hidden = hiddenWith([{ query, parent }], random);
    return [parent, ...negatives].map((anchor) => egonetOf(anchor, hidden, random));
  });
  const egonets = groups.flat();
  const positives = groups.map(([positive]) => egonets.indexOf(positive));
  const weights = new Float32Array(pairs.length * egonets.length);
  groups.forEach(({ length }, row) => {
    const start = row * egonets.length + positives[row];
    weights.fill(1, start, start + length);
  });
  return { queries: pairs.map(({ query }) => query), egonets, positives, weights };
}

/** The queries, and for some of them their whole family, so that a leaf can be a parent too. */
function hiddenWith(pairs: readonly Pair[], random: Random): Set<TaxonomyNode> {
  const emptied = unique(pairs.map(({ parent }) => parent)).filter(
    (parent) => couldBeLeaf(parent) && random.next() < EMPTIED_SHARE,
  );
  return new Set([...pairs.map(({ query }) => query), ...emptied.flatMap(({ children }) => children)]);
}

function notNegatives(query: TaxonomyNode): Set<TaxonomyNode> {
  const excluded = selfAndDescendants(query);
  for (const parent of query.parents) excluded.add(parent);
  return excluded;
}
