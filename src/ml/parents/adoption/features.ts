// What tells whether a child of the suggested parent belongs under the new term.
import { mean, memoised } from "../../../common/collections.js";
import { dot, meanOf, softmax, topIndices } from "../../vectors.js";
import { type Query, viewFor } from "../taxonomy/query.js";
import type { Taxonomy, TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Typicality } from "../taxonomy/typicality.js";
import { earliness, type Wording, wordingOf } from "../taxonomy/wording.js";

/** Of a larger family, only the children most like the term are judged. */
const MAX_CHILDREN = 60;
/** With this few inner concepts, their mean tells of their topics as much as of being general, and is half trusted. */
const FEW_INNER_CONCEPTS = 20;
const LIKENESS_TEMPERATURE = 0.1;
/** One prior holds all the weights, so features that vary little are scaled up. The stored weights assume these scales. */
const COSINE_SCALE = 3;
const GENERALITY_SCALE = 20;

type Worded = Pick<Query, "vector" | "strong"> & Wording;

/** The term and its parent, among the parent's children. */
interface Family {
  term: Worded;
  parent: Worded;
  size: number;
  /** The mean of the children's texts. */
  centre: Float32Array;
  /** Of each child to the term. */
  likenesses: number[];
  /** Whether the children that are like the term have children of their own. */
  innerAmongAlike: number;
  /** How far the term reads like the graph's inner concepts, and not like its leaves. */
  generality: number;
  /** How many children mention the term. */
  namingChildren: number;
}

/** A family, and the one child of it that is being judged. */
interface Subject extends Family {
  child: Worded;
  likeness: number;
  childsChildren: number;
}

/** How early the text's definition has the named one's label. Its opening is skipped, which often repeats its own label. */
const namedIn = (named: Wording, text: Wording): number => earliness(named.label, text, text.label.length);
const mentions = (text: Wording, named: Wording): boolean =>
  text.spaced.includes(named.spaced) || namedIn(named, text) > 0;
/** The share of the label's words that are among `by`. */
const covered = ({ label }: Wording, by: string[]): number => mean(label.map((word) => Number(by.includes(word))));

const FEATURES: Record<string, (subject: Subject) => number | boolean> = {
  likeness: ({ likeness }) => COSINE_SCALE * likeness,
  behindBest: ({ likeness, likenesses }) => COSINE_SCALE * (likeness - Math.max(...likenesses)),
  aboveMean: ({ likeness, likenesses }) => COSINE_SCALE * (likeness - mean(likenesses)),
  quickLikeness: ({ term, child }) => COSINE_SCALE * dot(term.vector, child.vector),
  childDefinedAsTerm: ({ term, child }) => COSINE_SCALE * dot(child.strong.text, term.strong.label),
  termDefinedAsChild: ({ term, child }) => COSINE_SCALE * dot(term.strong.text, child.strong.label),
  childDefinedAsParent: ({ parent, child }) => COSINE_SCALE * dot(child.strong.text, parent.strong.label),
  childLikeParent: ({ parent, child }) => COSINE_SCALE * dot(child.vector, parent.vector),
  childLikeFamily: ({ centre, child }) => COSINE_SCALE * dot(child.strong.text, centre),

  endsChild: ({ term, child }) => child.spaced.endsWith(term.spaced.slice(1)),
  insideChild: ({ term, child }) => child.spaced.includes(term.spaced),
  holdsChild: ({ term, child }) => term.spaced.includes(child.spaced),
  sameHead: ({ term, child }) => term.head === child.head,
  termCovered: ({ term, child }) => covered(term, child.label),
  termCoveredByDefinition: ({ term, child }) => covered(term, child.definition),
  termNamesChildsHead: ({ term, child }) => term.label.slice(0, -1).includes(child.head),
  inChildsDefinition: ({ term, child }) => namedIn(term, child),
  childInDefinition: ({ term, child }) => namedIn(child, term),
  parentInChildsDefinition: ({ parent, child }) => namedIn(parent, child),
  parentEndsChild: ({ parent, child }) => child.spaced.endsWith(parent.spaced),
  onlyOthersName: ({ term, child, namingChildren }) => (mentions(child, term) ? 0 : Math.log1p(namingChildren)),
  childsWords: ({ child }) => 1 / (child.label.length || 1),
  childsChildren: ({ childsChildren }) => Math.log1p(childsChildren),

  termLikeParent: ({ term, parent }) => COSINE_SCALE * dot(term.vector, parent.vector),
  termLikeFamily: ({ term, centre }) => COSINE_SCALE * dot(term.strong.text, centre),
  termsWords: ({ term }) => 1 / (term.label.length || 1),
  parentEndsTerm: ({ term, parent }) => term.spaced.endsWith(parent.spaced),
  familySize: ({ size }) => Math.log(size),
  innerAmongAlike: ({ innerAmongAlike }) => innerAmongAlike,
  generality: ({ generality }) => GENERALITY_SCALE * generality,
  namingChildren: ({ namingChildren }) => Math.log1p(namingChildren),
  constant: () => 1,
};

export const ADOPTION_FEATURES = Object.keys(FEATURES);

export interface Adoptable {
  children: TaxonomyNode[];
  /** For each child. */
  options: number[][];
}

function generalityOf(query: Query, typicality: Typicality): number {
  const { inner, leaves } = typicality.of(query);
  return ((inner - leaves) * typicality.innerCount) / (typicality.innerCount + FEW_INNER_CONCEPTS);
}

/** A function that describes a parent's children to a term. It holds until the next edit. */
export function describerOf(
  taxonomy: Taxonomy,
  typicality: Typicality,
): (query: Query, parent: TaxonomyNode) => Adoptable {
  const worded = memoised((term: Query): Worded => ({ vector: term.vector, strong: term.strong, ...wordingOf(term) }));
  return (query, parent) => {
    const view = viewFor(query, taxonomy);
    const all = view.childrenOf(parent);
    if (all.length === 0) return { children: [], options: [] };
    const { label, text } = query.strong;
    const allLikenesses = all.map(({ strong }) => (dot(label, strong.label) + dot(text, strong.text)) / 2);
    const places = topIndices(allLikenesses, MAX_CHILDREN);
    const children = places.map((place) => all[place]);
    const likenesses = places.map((place) => allLikenesses[place]);
    const childCounts = children.map((child) => view.childrenOf(child).length);
    const weights = softmax(Float32Array.from(likenesses, (likeness) => likeness / LIKENESS_TEMPERATURE));
    const term = worded(query);
    const family: Family = {
      term,
      parent: worded(parent),
      size: all.length,
      centre: meanOf(children.map(({ strong }) => strong.text)),
      likenesses,
      innerAmongAlike: dot(weights, Float32Array.from(childCounts, Math.sign)),
      generality: generalityOf(query, typicality),
      namingChildren: children.map(worded).filter((child) => mentions(child, term)).length,
    };
    const options = children.map((child, row) => {
      const subject = Object.assign(family, {
        child: worded(child),
        likeness: likenesses[row],
        childsChildren: childCounts[row],
      });
      return Object.values(FEATURES).map((feature) => Number(feature(subject)));
    });
    return { children, options };
  };
}
