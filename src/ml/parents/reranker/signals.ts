// The indexes over a taxonomy that shortlisting and reranking read, and what they say about one query.
import { append, memoised, range, unique } from "../../../common/collections.js";
import { addInto, dot, meanDirection, normalise } from "../../vectors.js";
import { ParentRegression, type RegressionWeights } from "./parent-regression.js";
import { type Query, viewFor } from "../taxonomy/query.js";
import { VectorIndex } from "../../encoder/vector-index.js";
import type { Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import { type TokenCounts, TokenSpace } from "../taxonomy/token-space.js";
import { TaxonomyView } from "../taxonomy/view.js";
import { allWords, characterGrams, labelWords, spaced, type Wording, wordingOf } from "../taxonomy/wording.js";

/** Found by the signs of their vectors, before any cosine is taken. */
const ROUGH_NEIGHBOURS = 150;
const NEIGHBOURS_BY_WORD = 40;
/** A word in more labels than this points at none of them. */
const MAX_HOLDERS = 3000;
/** In words. */
const LONGEST_QUOTED_LABEL = 8;
/** Of the concepts that share a label, only this many are taken for a mention of it. */
const MAX_NAMESAKES = 6;
const BIGGEST_ANCHORS = 6;
/** In the overall likeness: the label's cosine and the text's count for this much each, and shared words for the rest. */
const MEANING_WEIGHT = 0.4;
const WORDS_WEIGHT = 0.2;
/** Keeps a sum that cancels out from causing a division by zero. */
const LEAST_SQUARED_LENGTH = 1e-3;
const SMALLEST_NORMAL_FLOAT32 = 2 ** -126;

/** Cosines: of the strong encoder's vectors for labels and for whole texts, of the quick encoder's, and two of TF-IDF. */
export type Likeness = "label" | "text" | "encoder" | "grams" | "words";

export type Measure = (node: TaxonomyNode) => number;

/** How one query compares with the concepts that it can see. */
export interface Comparison {
  query: Query;
  view: TaxonomyView;
  wording: Wording;
  /** Of the words of labels. */
  words: TokenCounts;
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
  /** The concepts with the most children, which are likely parents of anything. */
  biggest: TaxonomyNode[];
}

export class Signals {
  readonly #labelWords = new TokenSpace(labelWords);
  readonly #grams = new TokenSpace(characterGrams);
  readonly #words = new TokenSpace(allWords);
  readonly #regression: ParentRegression | undefined;
  readonly #signs = new VectorIndex();
  readonly #wordings: Wording[] = [];
  readonly #byLabel = new Map<string, TaxonomyNode[]>();
  /** The concepts that have children, most first. Kept until the next edit. */
  #bySize: TaxonomyNode[] | undefined;
  /** The cosine of two concepts' labels. Kept until the next edit. */
  kinship = kinships();

  #childSums = childSums();

  constructor(
    readonly taxonomy: Taxonomy,
    /** Only the `ANALOGY` signal needs one. */
    regression?: RegressionWeights,
  ) {
    this.#regression = regression && new ParentRegression(regression);
    this.refresh(taxonomy.nodes);
  }

  refresh(nodes: Iterable<TaxonomyNode>): void {
    for (const node of [...nodes].sort((a, b) => a.slot - b.slot)) {
      const old = this.#wordings.at(node.slot);
      const wording = wordingOf(node);
      if (old) this.#byLabel.set(old.spaced, this.#byLabel.get(old.spaced)?.filter((other) => other !== node) ?? []);
      append(this.#byLabel, wording.spaced, node);
      this.#wordings[node.slot] = wording;
      for (const space of [this.#labelWords, this.#grams, this.#words])
        space.put(node.slot, this.taxonomy.removed.has(node) ? undefined : wording);
      this.#signs.put(node.slot, meanDirection([node.strong.label, node.strong.text]));
    }
    this.#bySize = undefined;
    this.kinship = kinships();
    this.#childSums = childSums();
  }

  wordingOf(node: TaxonomyNode): Wording {
    return this.#wordings[node.slot];
  }

  /** With `within`, the neighbours are looked for among those concepts only. */
  compare(query: Query, within?: ReadonlySet<TaxonomyNode>): Comparison {
    const view = viewFor(query, this.taxonomy);
    const hiddenSlots = [...view.hidden].map(({ slot }) => slot);
    const wording = wordingOf(query);
    const words = this.#labelWords.without(hiddenSlots);
    const byGrams = this.#grams.without(hiddenSlots).cosineWith(wording);
    const byWords = this.#words.without(hiddenSlots).cosineWith(wording);
    const cached = (measure: Measure): Measure => cachedBySlot(this.taxonomy.nodes.length, measure);
    const label = cached((node) => dot(query.strong.label, node.strong.label));
    const likeness: Comparison["likeness"] = {
      label,
      text: cached((node) =>
        query.definition || node.definition ? dot(query.strong.text, node.strong.text) : label(node),
      ),
      encoder: cached((node) => dot(query.vector, node.vector)),
      grams: cached(({ slot }) => byGrams(slot)),
      words: cached(({ slot }) => byWords(slot)),
    };
    const overall = (node: TaxonomyNode): number =>
      MEANING_WEIGHT * (label(node) + likeness.text(node)) + WORDS_WEIGHT * likeness.words(node);
    const regressed = this.#regression?.of(query.strong.text, query.node);
    const parent = regressed && normalise(regressed.parent);
    const childSum = memoised((anchor: TaxonomyNode) => this.#childSum(anchor, view));
    const membership = cached((anchor) => {
      const count = view.childrenOf(anchor).length;
      return regressed && count > 0 ? regressed.membership(childSum(anchor).total, count) : 0;
    });
    const centroid = cached((anchor) => {
      if (view.childrenOf(anchor).length === 0) return 0;
      const { total, length } = childSum(anchor);
      return dot(query.strong.text, total) / length;
    });
    const agreement = this.#signs.agreement(meanDirection([query.strong.label, query.strong.text]));
    const near = new Set([
      ...view.best(agreement, ROUGH_NEIGHBOURS, within),
      ...view.best(this.#sharedRarity(wording, words), NEIGHBOURS_BY_WORD, within),
    ]);
    return {
      query,
      view,
      wording,
      words,
      likeness,
      overall,
      centroid,
      asParent: (node) => (parent ? dot(parent, node.strong.label) : 0),
      membership,
      neighbours: [...near].sort((a, b) => overall(b) - overall(a)),
      quoted: this.#quotedIn(wording, view),
      biggest: this.#biggestIn(view),
    };
  }

  dispose(): void {
    this.#regression?.dispose();
  }

  #childSum(anchor: TaxonomyNode, view: TaxonomyView): ChildSum {
    const whole = this.#childSums(anchor);
    const hidden = view.bereft.get(anchor);
    if (!hidden) return whole;
    const lifted = view.childrenOf(anchor).filter(({ parents }) => !parents.includes(anchor));
    const total = whole.total.slice();
    addVectors(total, hidden, -1);
    addVectors(total, lifted, 1);
    return childSumOf(total);
  }

  #biggestIn(view: TaxonomyView): TaxonomyNode[] {
    const mostChildrenIn = (seen: TaxonomyView) => (a: TaxonomyNode, b: TaxonomyNode) =>
      seen.childrenOf(b).length - seen.childrenOf(a).length || a.slot - b.slot;
    const whole = new TaxonomyView(this.taxonomy);
    this.#bySize ??= whole.nodes.filter((node) => whole.childrenOf(node).length > 0).sort(mostChildrenIn(whole));
    // Only those that are hidden, or that lose a child, can drop out or come in.
    const biggest = this.#bySize.slice(0, BIGGEST_ANCHORS + view.hidden.size + view.bereft.size);
    return unique([...biggest, ...view.bereft.keys()])
      .filter((node) => view.has(node) && view.childrenOf(node).length > 0)
      .sort(mostChildrenIn(view))
      .slice(0, BIGGEST_ANCHORS);
  }

  /** By slot: how rare the words are that its label shares with the wording, or -Infinity if it shares none. */
  #sharedRarity(wording: Wording, words: TokenCounts): Float32Array {
    const scores = new Float32Array(this.taxonomy.nodes.length).fill(-Infinity);
    for (const word of labelWords(wording)) {
      if (words.count(word) > MAX_HOLDERS) continue;
      const rarity = words.rarity(word);
      for (const slot of words.holders(word))
        scores[slot] = Math.max(0, scores[slot]) + rarity / Math.sqrt(this.#wordings[slot].label.length);
    }
    return scores;
  }

  #quotedIn({ label, definition }: Wording, view: TaxonomyView): TaxonomyNode[] {
    const labelled = (stems: string[]): TaxonomyNode[] =>
      (this.#byLabel.get(spaced(stems)) ?? []).filter((node) => view.has(node)).slice(0, MAX_NAMESAKES);
    return [label, definition].flatMap((stems) =>
      stems.flatMap((_, start) =>
        range(Math.min(LONGEST_QUOTED_LABEL, stems.length - start)).flatMap((more) =>
          labelled(stems.slice(start, start + more + 1)),
        ),
      ),
    );
  }
}

/** The vectors of a concept's children, added up. */
interface ChildSum {
  total: Float32Array;
  length: number;
}

function childSumOf(total: Float32Array): ChildSum {
  return { total, length: Math.sqrt(Math.max(LEAST_SQUARED_LENGTH, dot(total, total))) };
}

function addVectors(total: Float32Array, nodes: readonly TaxonomyNode[], weight: number): Float32Array {
  for (const { strong } of nodes) addInto(total, strong.text, weight);
  return total;
}

function childSums(): (anchor: TaxonomyNode) => ChildSum {
  return memoised(({ children, strong }: TaxonomyNode) =>
    childSumOf(addVectors(new Float32Array(strong.text.length), children, 1)),
  );
}

function kinships(): (first: TaxonomyNode) => (second: TaxonomyNode) => number {
  return memoised((first: TaxonomyNode) =>
    memoised((second: TaxonomyNode) => dot(first.strong.label, second.strong.label)),
  );
}

/** Several times as fast as a map. Zero marks a slot that is not measured yet, so a measure of zero is kept as a tiny number. */
function cachedBySlot(slotCount: number, measure: Measure): Measure {
  const values = new Float32Array(slotCount);
  return (node) => {
    values[node.slot] ||= Math.fround(measure(node)) || SMALLEST_NORMAL_FLOAT32;
    return values[node.slot];
  };
}
