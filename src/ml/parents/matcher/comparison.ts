// How one query compares with the concepts that it can see. Each measure is worked out when first asked for, and once.
import { memoised, unique } from "../../../common/collections.js";
import { areSynonyms, sensesAbove } from "../../language/wordnet.js";
import { dot } from "../../vectors.js";
import { differenceOf, slipBetween } from "../spelling/spelling.js";
import { type Query, viewFor } from "../taxonomy/query.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Name, Word } from "../taxonomy/terms.js";
import type { TaxonomyView } from "../taxonomy/view.js";
import { centroidOf, type ConceptIndex, definitionOf, gramsOf } from "./concept-index.js";
import type { TokenCounts } from "./token-space.js";

/** How far up WordNet a term is followed. Beyond that, everything is an "artifact". */
const LEXICON_STEPS = 5;
/** What two different words count for, at least, if they are forms of one word or have a sense in common. */
const COGNATE_LIKENESS = 0.9;
const SYNONYM_LIKENESS = 0.85;
const SHORTEST_ROOT = 4;
const LONGEST_ENDING = 2;

export type Measure = (node: TaxonomyNode) => number;

export class Comparison {
  readonly view: TaxonomyView;
  readonly name: Name;
  /** The stems of its definition, or else of its glosses. */
  readonly definition: string[];
  readonly grams: TokenCounts;
  readonly words: TokenCounts;
  readonly heads: TokenCounts;
  /** The senses that it has, or is a kind of, with their distances. */
  readonly senses: Map<number, number>;
  /** Cosines: of the strong encoder's vectors for labels and for whole texts, of the quick encoder's, and of TF-IDF. */
  readonly label: Measure;
  readonly text: Measure;
  readonly quick: Measure;
  readonly wording: Measure;
  readonly gramsAt: (nameSlot: number) => number;
  /** For a word of a concept: how like it each of the query's words is. */
  readonly likenessesTo: (word: Word) => number[];

  constructor(
    readonly query: Query,
    readonly index: ConceptIndex,
  ) {
    const view = (this.view = viewFor(query, index.taxonomy));
    const name = (this.name = query.names[0]);
    const hidden = [...view.hidden];
    const hiddenSlots = hidden.map(({ slot }) => slot);
    this.definition = definitionOf({
      definition: query.definition ?? query.glosses?.map(({ text }) => text).join(" "),
    });
    this.grams = index.grams.without(hidden.flatMap((node) => index.namesOf(node).map(({ slot }) => slot)));
    this.words = index.words.without(hiddenSlots);
    this.heads = index.heads.without(hiddenSlots);
    this.senses = sensesAbove(
      name.readings.flatMap(({ senses }) => senses),
      LEXICON_STEPS,
    );
    this.label = memoised(({ strong }) => dot(query.strong.label, strong.label));
    this.text = memoised((node) =>
      query.definition || node.definition ? dot(query.strong.text, node.strong.text) : this.label(node),
    );
    this.quick = memoised(({ vector }) => dot(query.vector, vector));
    const byTexts = index.texts.without(hiddenSlots).cosineWith(unique([...name.stems, ...definitionOf(query)]));
    this.wording = memoised(({ slot }) => byTexts(slot));
    this.gramsAt = memoised(this.grams.cosineWith(gramsOf(name)));
    const rewordings = name.stems.map((stem) => index.rewordings.of(stem, view.hidden));
    this.likenessesTo = memoised((word) =>
      name.words.map((own, place) => (rewordings[place].includes(word.stem) ? 1 : likenessOf(own, word))),
    );
  }

  /** The cosine with the mean of a concept's children. */
  readonly centroid: Measure = memoised((anchor) => {
    const children = this.view.childrenOf(anchor);
    if (children.length === 0) return 0;
    return dot(
      this.query.strong.text,
      this.view.bereft.has(anchor) ? centroidOf(children) : this.index.centroid(anchor),
    );
  });
}

function likenessOf(a: Word, b: Word): number {
  if (a.stem === b.stem) return 1;
  const cosine = dot(a.vector, b.vector);
  if (isCognate(a.stem, b.stem)) return Math.max(cosine, COGNATE_LIKENESS);
  return areSynonyms(a.senses, b.senses) ? Math.max(cosine, SYNONYM_LIKENESS) : cosine;
}

/** "Ureter" and "ureteric", "colour" and "color". */
function isCognate(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  if (shorter <= SHORTEST_ROOT || a[0] !== b[0]) return false;
  const shared = differenceOf(a, b).at;
  const sharesRoot = shared >= SHORTEST_ROOT && shorter - shared <= LONGEST_ENDING;
  return (sharesRoot && shared > Math.max(a.length, b.length) / 2) || (slipBetween(a, b) ?? "replaced") !== "replaced";
}
