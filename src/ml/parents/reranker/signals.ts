// The indexes over a taxonomy that shortlisting and reranking read, and what they say about one query.
import { append, memoised } from "../../../common/collections.js";
import { addInto, dot, meanDirection, normalise, topIndices } from "../../vectors.js";
import { ParentRegression, type RegressionWeights } from "./parent-regression.js";
import { type Query, visibilityFor } from "../taxonomy/query.js";
import { SignIndex } from "../taxonomy/sign-index.js";
import type { Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import {
  allWords,
  characterGrams,
  labelWords,
  spaced,
  TokenSpace,
  type Wording,
  wordingOf,
} from "../taxonomy/wording.js";

const ROUGH_NEIGHBOURS = 150;
const NEIGHBOURS_BY_WORD = 40;
/** A word in more labels than this points at none of them. */
const MAX_HOLDERS = 3000;
const LONGEST_QUOTED_LABEL = 8;
const BIGGEST_ANCHORS = 6;

export const LIKENESSES = ["label", "text", "encoder", "grams", "words"] as const;
export type Likeness = (typeof LIKENESSES)[number];

type Measure = (node: TaxonomyNode) => number;

/** One query's view of the taxonomy. */
export interface Comparison {
  query: Query;
  wording: Wording;
  likeness: Record<Likeness, Measure>;
  /** All of the likenesses in one. */
  overall: Measure;
  /** The cosine with the mean of a concept's children. */
  centroid: Measure;
  /** By regression: how far a concept looks like the query's parent, and how far its children take the query in. */
  asParent: Measure;
  membership: Measure;
  /** Most alike first. */
  neighbours: TaxonomyNode[];
  /** Concepts whose label stands in the query's label or definition. */
  quoted: TaxonomyNode[];
  isVisible: (node: TaxonomyNode) => boolean;
}

export class Signals {
  readonly labelWords = new TokenSpace(labelWords);
  readonly #grams = new TokenSpace(characterGrams);
  readonly #words = new TokenSpace(allWords);
  readonly #regression: ParentRegression;
  readonly #signs = new SignIndex();
  readonly #wordings: Wording[] = [];
  readonly #byLabel = new Map<string, TaxonomyNode[]>();
  #biggest: TaxonomyNode[] | undefined;
  /** The cosine of two concepts' labels. Kept until the next edit. */
  kinship = kinships();

  #childSums = childSums();

  constructor(
    readonly taxonomy: Taxonomy,
    regression: RegressionWeights,
  ) {
    this.#regression = new ParentRegression(regression);
    this.refresh(taxonomy.nodes);
  }

  refresh(nodes: Iterable<TaxonomyNode>): void {
    for (const node of [...nodes].sort((a, b) => a.slot - b.slot)) {
      const [old, wording] = [this.#wordings.at(node.slot), wordingOf(node)];
      if (old) this.#byLabel.set(old.spaced, this.#byLabel.get(old.spaced)?.filter((other) => other !== node) ?? []);
      append(this.#byLabel, wording.spaced, node);
      this.#wordings[node.slot] = wording;
      for (const space of [this.labelWords, this.#grams, this.#words])
        space.put(node.slot, node.removed ? undefined : wording);
      this.#signs.put(node.slot, meanDirection([node.strong.label, node.strong.text]));
    }
    this.#biggest = undefined;
    this.kinship = kinships();
    this.#childSums = childSums();
  }

  wordingOf(node: TaxonomyNode): Wording {
    return this.#wordings[node.slot];
  }

  /** The concepts with the most children, which are likely parents of anything. */
  get biggest(): TaxonomyNode[] {
    const { nodes } = this.taxonomy;
    return (this.#biggest ??= topIndices(
      nodes.map(({ children }) => children.length),
      BIGGEST_ANCHORS,
    ).map((slot) => nodes[slot]));
  }

  compare(query: Query): Comparison {
    const isVisible = visibilityFor(query);
    const wording = wordingOf(query);
    const [byGrams, byWords] = [this.#grams.cosineWith(wording), this.#words.cosineWith(wording)];
    const bySlot = (measure: Measure): Measure => remembered(this.taxonomy.nodes.length, measure);
    const label = bySlot((node) => dot(query.strong.label, node.strong.label));
    const likeness: Comparison["likeness"] = {
      label,
      text: bySlot((node) =>
        query.definition || node.definition ? dot(query.strong.text, node.strong.text) : label(node),
      ),
      encoder: bySlot((node) => dot(query.vector, node.vector)),
      grams: bySlot(({ slot }) => byGrams(slot)),
      words: bySlot(({ slot }) => byWords(slot)),
    };
    const overall = (node: TaxonomyNode): number =>
      0.4 * (label(node) + likeness.text(node)) + 0.2 * likeness.words(node);
    const isOwnParent = (anchor: TaxonomyNode): boolean => query.node?.parents.includes(anchor) ?? false;
    const isChildless = (anchor: TaxonomyNode): boolean => anchor.children.length === Number(isOwnParent(anchor));
    const regressed = this.#regression.of(query.strong.text, query.node);
    const parent = normalise(regressed.parent);
    const membership = bySlot((anchor) =>
      isChildless(anchor)
        ? 0
        : regressed.membership(this.#childSums(anchor).total, anchor.children.length, isOwnParent(anchor)),
    );
    const centroid = bySlot((anchor) => {
      if (isChildless(anchor)) return 0;
      const { total, square } = this.#childSums(anchor);
      const product = dot(query.strong.text, total);
      // A hidden concept is taken out of the sum: it is the query, and has length 1.
      return isOwnParent(anchor)
        ? (product - 1) / Math.sqrt(Math.max(1e-3, square - 2 * product + 1))
        : product / Math.sqrt(square);
    });
    const near = new Set([
      ...this.#best(
        this.#signs.agreement(meanDirection([query.strong.label, query.strong.text])),
        ROUGH_NEIGHBOURS,
        isVisible,
      ),
      ...this.#best(this.#sharedRarity(wording), NEIGHBOURS_BY_WORD, isVisible),
    ]);
    const neighbours = [...near].sort((a, b) => overall(b) - overall(a));
    return {
      query,
      wording,
      likeness,
      overall,
      centroid,
      asParent: (node) => dot(parent, node.strong.label),
      membership,
      neighbours,
      quoted: this.#quotedIn(wording).filter(isVisible),
      isVisible,
    };
  }

  dispose(): void {
    this.#regression.dispose();
  }

  /** Most concepts are visible to most queries, so visibility is tested among the best first. */
  #best(scores: Float32Array, count: number, isVisible: Comparison["isVisible"]): TaxonomyNode[] {
    const { nodes } = this.taxonomy;
    const top = (): TaxonomyNode[] => topIndices(scores, count).map((slot) => nodes[slot]);
    const found = top();
    const visible = found.filter(isVisible);
    if (found.length < count || visible.length >= 0.9 * count) return visible;
    for (const node of nodes) if (!isVisible(node)) scores[node.slot] = -Infinity;
    return top();
  }

  #sharedRarity(wording: Wording): Float32Array {
    const scores = new Float32Array(this.taxonomy.nodes.length).fill(-Infinity);
    for (const word of labelWords(wording)) {
      const [holders, rarity] = [this.labelWords.holders(word), this.labelWords.rarity(word)];
      if (holders.length > MAX_HOLDERS) continue;
      for (const slot of holders)
        scores[slot] = Math.max(0, scores[slot]) + rarity / Math.sqrt(this.#wordings[slot].label.length);
    }
    return scores;
  }

  #quotedIn({ label, definition }: Wording): TaxonomyNode[] {
    return [label, definition].flatMap((stems) =>
      stems.flatMap((_, start) =>
        Array.from({ length: Math.min(LONGEST_QUOTED_LABEL, stems.length - start) }).flatMap(
          (_, more) => this.#byLabel.get(spaced(stems.slice(start, start + more + 1)))?.slice(0, BIGGEST_ANCHORS) ?? [],
        ),
      ),
    );
  }
}

function childSums(): (anchor: TaxonomyNode) => { total: Float32Array; square: number } {
  return memoised(({ children, strong }: TaxonomyNode) => {
    const total = new Float32Array(children.length && strong.text.length);
    for (const child of children) addInto(total, child.strong.text);
    return { total, square: dot(total, total) };
  });
}

function kinships(): (first: TaxonomyNode) => (second: TaxonomyNode) => number {
  return memoised((first: TaxonomyNode) =>
    memoised((second: TaxonomyNode) => dot(first.strong.label, second.strong.label)),
  );
}

/** Several times as fast as a map. A fresh array is all zeros, so a measure of zero is kept as the least number above it. */
function remembered(slots: number, measure: Measure): Measure {
  const values = new Float32Array(slots);
  return (node) => values[node.slot] || (values[node.slot] = Math.fround(measure(node)) || 2 ** -126);
}
