// The anchors that a query is scored against, with all that scoring reads of them. An anchor is a concept that is being
// considered as the query's parent.
import { unique } from "../../common/collections.js";
import { featuresOf } from "./reranker/features.js";
import { likelyAnchors, SHORTLIST, votesOf } from "./reranker/shortlist.js";
import type { Signals } from "./reranker/signals.js";
import type { AnchorIndex } from "./taxoexpan/anchor-index.js";
import { type Query, viewFor } from "./taxonomy/query.js";
import type { TaxonomyNode } from "./taxonomy/taxonomy.js";

/** Without a reranker an anchor costs next to nothing, and those past this many hold no probability to speak of. */
const UNRERANKED_ANCHORS = 200;

export interface Candidates {
  anchors: TaxonomyNode[];
  /** [anchors, features], for a reranker. */
  features: Float32Array;
  /** [anchors]: TaxoExpan's scores, or zeros before any training. */
  networkScores: Float32Array;
  /** Those that did not make the shortlist, likeliest first. */
  rest: TaxonomyNode[];
}

export interface Reranking {
  signals: Signals;
  featureNames: readonly string[];
}

/** A trained ranker has an index of TaxoExpan's keys, and most have a reranker too. */
export type CandidateSource =
  { index: AnchorIndex; reranking?: Reranking } | { index?: undefined; reranking: Reranking };

export function candidatesFor(queries: readonly Query[], { index, reranking }: CandidateSource): Generator<Candidates> {
  return reranking ? bySignals(queries, reranking, index) : byNetwork(queries, index as AnchorIndex);
}

function* bySignals(
  queries: readonly Query[],
  { signals, featureNames }: Reranking,
  index?: AnchorIndex,
): Generator<Candidates> {
  for (const query of queries) {
    const comparison = signals.compare(query);
    const votes = votesOf(comparison);
    const inBranch = query.within && signals.compare(query, query.within);
    const { anchors, rest } = shortlist(query, SHORTLIST, {
      anywhere: likelyAnchors(comparison, votes),
      inBranch: inBranch ? likelyAnchors(inBranch, votesOf(inBranch)) : [],
    });
    const features = featuresOf(featureNames, anchors, { signals, comparison, votes });
    yield {
      anchors,
      rest,
      features,
      networkScores: index?.scoresOf(query, anchors) ?? new Float32Array(anchors.length),
    };
  }
}

function* byNetwork(queries: readonly Query[], index: AnchorIndex): Generator<Candidates> {
  let place = 0;
  for (const scores of index.scores(queries)) {
    const query = queries[place++];
    const view = viewFor(query, index.taxonomy);
    const { anchors, rest } = shortlist(query, UNRERANKED_ANCHORS, {
      anywhere: view.best(scores, UNRERANKED_ANCHORS),
      inBranch: query.within ? view.best(scores.slice(), UNRERANKED_ANCHORS, query.within) : [],
    });
    const networkScores = Float32Array.from(anchors, ({ slot }) => scores[slot]);
    yield { anchors, rest, features: new Float32Array(), networkScores };
  }
}

/** A branch's anchors compete with the whole graph's. Alone, the best of them would look sure whatever the term. */
function shortlist(
  { forced = [], barred = [], within }: Query,
  length: number,
  likeliest: { anywhere: TaxonomyNode[]; inBranch: TaxonomyNode[] },
): Pick<Candidates, "anchors" | "rest"> {
  const anywhere = unique([...forced, ...likeliest.anywhere]).filter((node) => !barred.includes(node));
  const inBranch = likeliest.inBranch.filter((node) => within?.has(node) && !barred.includes(node));
  const anchors = new Set([...anywhere.slice(0, length), ...inBranch.slice(0, length)]);
  return { anchors: [...anchors], rest: (within ? inBranch : anywhere).filter((node) => !anchors.has(node)) };
}
