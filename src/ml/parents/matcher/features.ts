// What the matcher sees of a query and a concept. No key and no id is among it.
import { mean } from "../../../common/collections.js";
import { areSynonyms } from "../../language/wordnet.js";
import { logShare } from "../../probability/log-share.js";
import { dot } from "../../vectors.js";
import { type Signal, SIGNAL_NAMES } from "../settings.js";
import { slipBetween } from "../spelling/spelling.js";
import type { Reading } from "../taxonomy/phrase.js";
import type { TaxonomyNode } from "../taxonomy/taxonomy.js";
import type { Name } from "../taxonomy/terms.js";
import { headStemsOf } from "./concept-index.js";
import { isOtherWord, labelOf, type Pair, pairOf, type Surroundings } from "./pair.js";

/** Words that are less alike than this are unrelated, and those more alike than the second are as good as the same. */
const UNRELATED = 0.4;
const MATCHED = 0.7;
/** Added to a number of children, so that a share of few is less sure, and a share of none is 0. */
const SHARE_SMOOTHING = 0.5;
/** Words that stand this far into a definition count half. */
const HALF_EARLINESS_AT = 6;

type Features<Subject> = Record<string, (subject: Subject) => number | boolean>;

function highest<T>(items: readonly T[], measure: (item: T) => number | boolean): number {
  let best = 0;
  for (const item of items) best = Math.max(best, Number(measure(item)));
  return best;
}

const related = (likeness: number): number => Math.max(0, likeness - UNRELATED) / (1 - UNRELATED);
const unmatched = (likenesses: number[]): number => Math.tanh(likenesses.filter((one) => one < MATCHED).length / 2);
const ofTerm = ({ around }: Pair, likenesses: number[]): number =>
  likenesses.reduce((total, likeness, place) => total + around.weights[place] * related(likeness), 0);
const endsWith = (stems: string[], end: string[]): boolean =>
  end.every((stem, place) => stem === stems[stems.length - end.length + place]);
const shareOfChildren = ({ sample }: Pair, test: (child: Name) => boolean): number =>
  sample.filter((child) => test(labelOf(child))).length / (sample.length + SHARE_SMOOTHING);
const sharesHead = (a: Name, b: Name): boolean =>
  a.heads.some((at) => b.heads.some((to) => a.stems[at] === b.stems[to]));
const headLikeness = ({ term }: Pair, { words, heads }: Name): number =>
  highest(heads, (head) => highest(term.name.heads, (own) => term.likenessesTo(words[head])[own]));
const voteOf = ({ around, anchor }: Pair, generation: number): number => around.votes[generation].get(anchor) ?? 0;
const byReadings = ({ term, name }: Pair, measure: (own: Reading, other: Reading) => number | boolean): number =>
  highest(term.name.readings, (own) => highest(name.readings, (other) => measure(own, other)));
const overlap = (some: number[] = [], others: number[] = []): boolean => some.some((id) => others.includes(id));
const sharesSense = (own: Reading, other: Reading): boolean => areSynonyms(own.senses, other.senses);
const closeness = (distance?: number): number => (distance ? 1 / Math.sqrt(distance) : 0);

/** The share of the name's words, by rarity, that the query has. */
function ofName({ term, name, nameInTerm }: Pair, counts: (place: number) => boolean = () => true): number {
  let [matched, total] = [0, 0];
  name.stems.forEach((stem, place) => {
    const rarity = counts(place) ? term.words.rarity(stem) : 0;
    matched += rarity * related(nameInTerm[place]);
    total += rarity;
  });
  return total > 0 ? matched / total : 0;
}

/** 1 at the start of a definition, falling from there; 0 if the words are not in it. */
function earliness(stems: string[], definition: string[]): number {
  const at = definition.findIndex((_, start) => stems.every((stem, offset) => definition[start + offset] === stem));
  return at < 0 ? 0 : 1 / (1 + at / HALF_EARLINESS_AT);
}

/** How near the lowest sense is that both the query and the name are a kind of. */
const kinInLexicon = ({ term }: Pair, { readings }: Name): number =>
  highest(readings, ({ broader }) => highest(broader, (id) => closeness(term.senses.get(id))));

/** Whether the query differs from the anchor as a child does: their correlation once the anchor is taken out of both. */
function twistLike({ term }: Pair, anchor: TaxonomyNode, child: TaxonomyNode): number {
  const [ofQuery, ofChild] = [term.label(anchor), term.index.kinship(anchor)(child)];
  return (term.label(child) - ofQuery * ofChild) / Math.sqrt((1.01 - ofQuery ** 2) * (1.01 - ofChild ** 2));
}

const isReordered = ({ term, name, isSame }: Pair): boolean =>
  !isSame && name.stems.length === term.name.stems.length && name.stems.every((stem) => term.name.stems.includes(stem));
/** "Chocolate, milk" is milk chocolate, and "chocolate milk" is not. */
const isInverted = ({ text }: Name): boolean => /,| of | for /i.test(text);

/** Whether the query would be a respelling of the name, and not another name, if it means the same. */
export const isRespelling = (pair: Pair): boolean => pair.isSame || pair.slip !== undefined || isReordered(pair);

/** "C++" is not "C#", nor "A3 paper" "A4 paper". The encoders can hardly tell such names apart. */
function isMarkedOtherwise({ term, name, isSame, slip }: Pair): boolean {
  const [own, other] = [term.name.marks, name.marks];
  const isSwapped = slip === "swapped" && term.name.spelling.numbers === name.spelling.numbers;
  return own !== "" && other !== "" && own !== other && !isSame && !isSwapped;
}

/** The weights that ship know the features by their places. After any change here, learn them again and raise the format. */
const OF_PAIR: Record<Signal, Features<Pair>> = {
  LEXICAL: {
    sameSpelling: ({ isSame }) => isSame,
    reordered: isReordered,
    inverted: (pair) => isReordered(pair) && isInverted(pair.term.name) !== isInverted(pair.name),
    slip: ({ slip }) => slip !== undefined,
    slipReplaces: ({ slip }) => slip === "replaced",
    // In a number, a code or a short word, each character matters.
    slipInShortWord: ({ slip, name, term }) =>
      slip !== undefined && name.stems.every((stem) => stem.length <= 3 || term.name.stems.includes(stem)),
    otherNumber: ({ term, name }) =>
      term.name.spelling.numbers !== name.spelling.numbers && name.spelling.numbers !== "",
    initials: ({ term, anchor }) =>
      anchor.names.some(
        (name) => name.initials === term.name.spelling.letters || term.name.initials === name.spelling.letters,
      ),
    grams: ({ gramCosine }) => gramCosine,
    words: ({ term, anchor }) => term.wording(anchor),
    wordsOfBestChild: ({ term, children }) => highest(children, term.wording),
    wordsOfChildren: ({ term, sample }) => mean(sample.map(term.wording)),
    wordsOfParent: ({ term, path }) => highest(path.slice(0, 1), term.wording),
    endsTerm: (pair) =>
      byReadings(pair, (own, other) => (endsWith(own.stems, other.stems) ? Math.min(3, other.stems.length) / 3 : 0)),
    endsWord: ({ term, name }) => term.name.joined.endsWith(name.joined),
    isListed: (pair) =>
      byReadings(pair, (own, other) => own.stems.length === other.stems.length && endsWith(own.stems, other.stems)),
    holdsTerm: ({ term, name }) => term.name.stems.every((stem) => name.stems.includes(stem)),
    sameHead: ({ term, name }) => sharesHead(term.name, name),
    sameStart: ({ term, name }) => term.name.stems[0] === name.stems[0],
    extraWords: ({ term, name }) => Math.tanh((term.name.stems.length - name.stems.length) / 3),
    // A word that the graph uses elsewhere means something of its own there.
    oddWordKnown: ({ term, odd: { own } }) => (own ? Math.log1p(term.words.count(own.stem)) / 3 : 0),
    oddWordInSiblings: ({ siblings, odd: { own } }) =>
      own !== undefined && siblings.some((node) => labelOf(node).stems.includes(own.stem)),
    otherOddWordCommon: ({ term, odd: { other } }) => (other ? Math.log1p(term.words.count(other.stem)) / 3 : 0),
    oddWordsSlip: ({ term, odd }) =>
      odd.own !== undefined &&
      odd.other !== undefined &&
      !isOtherWord(term, odd) &&
      slipBetween(odd.own.stem, odd.other.stem) !== undefined,
    childrenWithHead: (pair) => shareOfChildren(pair, (child) => sharesHead(child, pair.term.name)),
    childrenWithEnding: (pair) => shareOfChildren(pair, ({ stems }) => endsWith(stems, pair.term.name.stems.slice(-2))),
    childrenWithStart: (pair) => shareOfChildren(pair, ({ stems }) => stems[0] === pair.term.name.stems[0]),
    childrenWithAnchorsHead: (pair) => shareOfChildren(pair, (child) => sharesHead(child, pair.name)),
    childrenWithAnchorsStart: (pair) => shareOfChildren(pair, ({ stems }) => stems[0] === pair.name.stems[0]),
    childrenOfTermsLength: (pair) => shareOfChildren(pair, ({ stems }) => stems.length === pair.term.name.stems.length),
    inTermsDefinition: ({ term, name }) => highest(name.readings, ({ stems }) => earliness(stems, term.definition)),
    headInTermsDefinition: ({ term, name }) => highest(headStemsOf(name), (head) => earliness([head], term.definition)),
    inAnchorsDefinition: ({ term, anchor, around }) =>
      term.name.stems.reduce(
        (all, stem, at) => all + around.weights[at] * Number(term.index.definitionOf(anchor).includes(stem)),
        0,
      ),
    // WordNet.
    sameEntry: (pair) => byReadings(pair, (own, other) => own.isEntry && other.isEntry && sharesSense(own, other)),
    sameSense: (pair) => byReadings(pair, sharesSense),
    kindOfEntry: ({ term, name }) =>
      highest(
        name.readings,
        ({ senses, isEntry }) => isEntry && highest(senses, (id) => closeness(term.senses.get(id))),
      ),
    oddWordNarrower: ({ odd: { own, other } }) => overlap(own?.above, other?.senses),
    oddWordBroader: ({ odd: { own, other } }) => overlap(own?.senses, other?.above),
    oddWordsSame: ({ odd: { own, other } }) =>
      areSynonyms(own?.senses, other?.senses) || overlap(own?.adjective?.senses, other?.adjective?.senses),
    oddWordsOpposite: ({ odd: { own, other } }) => overlap(own?.adjective?.opposites, other?.adjective?.senses),
    oddWordDescribes: ({ odd: { own } }) => Boolean(own?.adjective?.senses.length),
    kin: (pair) => kinInLexicon(pair, pair.name),
    kinOfChildren: (pair) => mean(pair.sample.map((child) => kinInLexicon(pair, labelOf(child)))),
  },
  STRUCTURE: {
    childCount: ({ childCount }) => Math.log1p(childCount) / 3,
    isLeaf: ({ childCount }) => childCount === 0,
    leafChildren: ({ sample, term }) =>
      sample.filter((child) => term.view.childrenOf(child).length === 0).length / (sample.length + SHARE_SMOOTHING),
    isRoot: ({ path }) => path.length === 0,
    nameLength: ({ name }) => 1 / name.stems.length,
    namesSeveral: ({ name }) => name.readings.length > 1,
    // "Accessories" and "supplies" head many names, and say little.
    commonHead: ({ term, name }) => Math.log1p(highest(headStemsOf(name), (head) => term.heads.count(head))) / 4,
  },
  NEIGHBOURS: {
    ownVote: (pair) => voteOf(pair, 0),
    logOwnVote: (pair) => logShare(voteOf(pair, 0)),
    childrensVotes: (pair) => voteOf(pair, 1),
    logChildrensVotes: (pair) => logShare(voteOf(pair, 1)),
    logGrandchildrensVotes: (pair) => logShare(voteOf(pair, 2)),
    parentsVotes: ({ around, path }) => logShare(around.votes[1].get(path[0]) ?? 0),
    nearShare: ({ around, anchor, childCount }) => (around.nearChildren.get(anchor)?.length ?? 0) / (childCount + 1),
  },
  ANALOGY: {
    byAnalogy: ({ around, anchor }) => dot(around.byAnalogy, anchor.strong.label),
    usualTwist: (pair) => mean(pair.sample.map((child) => twistLike(pair, pair.anchor, child))),
    bestTwist: (pair) => highest(pair.children, (child) => twistLike(pair, pair.anchor, child)),
    kinship: ({ term, anchor, sample }) => mean(sample.map(term.index.kinship(anchor))),
    // A sibling shares no more with the anchor than their parent gives both.
    beyondParent: (pair) => highest(pair.path.slice(0, 1), (parent) => twistLike(pair, parent, pair.anchor)),
    // Where siblings are very alike, likeness says less for being the same.
    closestSibling: ({ term, anchor, siblings }) => highest(siblings, term.index.kinship(anchor)),
    usualSibling: ({ term, anchor, siblings }) => mean(siblings.map(term.index.kinship(anchor))),
    anchorLikeParent: ({ term, anchor, path }) =>
      highest(path.slice(0, 1), (parent) => term.index.kinship(parent)(anchor)),
  },
  ENCODER: {
    quickName: ({ term, name }) => dot(term.name.quick, name.quick),
    quickText: ({ term, anchor }) => term.quick(anchor),
    quickBestChild: ({ term, around, anchor }) => highest(around.nearChildren.get(anchor) ?? [], term.quick),
    termInName: (pair) => ofTerm(pair, pair.termInName),
    termInPath: (pair) => ofTerm(pair, pair.termInPath),
    leastInName: ({ termInName }) => Math.min(...termInName),
    leastInPath: ({ termInPath }) => Math.min(...termInPath),
    unmatchedInName: ({ termInName }) => unmatched(termInName),
    nameInTerm: (pair) => ofName(pair),
    qualifiersInTerm: (pair) => ofName(pair, (place) => !pair.name.heads.includes(place)),
    // What its parent says too goes without saying.
    ownWordsInTerm: (pair) =>
      ofName(pair, (place) => !pair.path.some((node) => labelOf(node).stems.includes(pair.name.stems[place]))),
    leastInTerm: ({ name, nameInTerm }) =>
      highest(name.readings, ({ stems }) =>
        Math.min(1, ...stems.map((stem) => nameInTerm[name.stems.indexOf(stem)] ?? 1)),
      ),
    unmatchedInTerm: ({ nameInTerm }) => unmatched(nameInTerm),
    heads: (pair) => headLikeness(pair, pair.name),
    headInName: ({ term, termInName }) => highest(term.name.heads, (head) => termInName[head]),
    headInPath: ({ term, termInPath }) => highest(term.name.heads, (head) => termInPath[head]),
    headInTerm: ({ name, nameInTerm }) => highest(name.heads, (head) => nameInTerm[head]),
    firstInName: ({ termInName }) => termInName[0],
    headOfBestChild: (pair) => highest(pair.children, (child) => headLikeness(pair, labelOf(child))),
    headsOfChildren: (pair) => mean(pair.sample.map((child) => headLikeness(pair, labelOf(child)))),
    gloss: ({ term, anchor }) => highest(term.query.glosses ?? [], ({ vector }) => dot(vector, anchor.vector)),
    ownPath: ({ term: { query }, anchor }) => (query.pathVector ? dot(query.pathVector, anchor.vector) : 0),
    ownPathAbove: ({ term: { query }, path }) =>
      highest(path.slice(0, 3), ({ vector }) => (query.pathVector ? dot(query.pathVector, vector) : 0)),
  },
  STRONG_ENCODER: {
    name: ({ term, name, anchor }) =>
      name === labelOf(anchor) ? term.label(anchor) : dot(term.name.strong, name.strong),
    text: ({ term, anchor }) => term.text(anchor),
    bestChild: ({ term, children }) => highest(children, term.text),
    children: ({ term, sample }) => mean(sample.map(term.text)),
    centroid: ({ term, anchor }) => term.centroid(anchor),
    parent: ({ term, path }) => highest(path.slice(0, 1), term.text),
    ancestors: ({ term, path }) => mean(path.map(term.label)),
    // What is left of the query without the anchor should still belong in the anchor's branch: "makeup" in "makeup brushes".
    beyondAnchor: (pair) => mean(pair.path.slice(0, 3).map((above) => twistLike(pair, pair.anchor, above))),
    anchorLikeInner: ({ term, anchor }) => term.index.typicality.ofConcept(anchor).inner,
    anchorLikeLeaves: ({ term, anchor }) => term.index.typicality.ofConcept(anchor).leaves,
    parentsCentroid: ({ term, path }) => highest(path.slice(0, 1), term.centroid),
    definedAsAnchor: ({ term, anchor }) =>
      term.query.definition ? dot(term.query.strong.text, anchor.strong.label) : term.label(anchor),
    anchorsDefinitionFits: ({ anchor }) => (anchor.definition ? dot(anchor.strong.label, anchor.strong.text) : 1),
  },
};

const meanOfNearest = ({ term, neighbours }: Surroundings, count: number): number =>
  mean(neighbours.slice(0, count).map(term.label));

/** What is the same for all of a query's concepts. */
const OF_TERM: Features<Surroundings> = {
  brevity: ({ term }) => 1 / term.name.stems.length,
  termNamesSeveral: ({ term }) => term.name.readings.length > 1,
  hasNumber: ({ term }) => term.name.spelling.numbers !== "",
  knownWords: ({ term }) => mean(term.name.stems.map((stem) => Math.sign(term.words.count(stem)))),
  headCount: ({ term }) => Math.log1p(highest(headStemsOf(term.name), (head) => term.heads.count(head))) / 4,
  hasDefinition: ({ term }) => Boolean(term.query.definition),
  hasGloss: ({ term }) => Boolean(term.query.glosses?.length),
  hasPath: ({ term }) => term.query.pathVector !== undefined,
  isEntry: ({ term }) => term.name.readings[0].isEntry,
  realWords: ({ term }) => mean(term.name.words.map(({ senses }) => Math.sign(senses.length))),
  likeInner: ({ term }) => term.index.typicality.of(term.query).inner,
  likeLeaves: ({ term }) => term.index.typicality.of(term.query).leaves,
  nearestFew: (around) => meanOfNearest(around, 5),
  nearestMany: (around) => meanOfNearest(around, 20),
};

const PAIR_FEATURES = SIGNAL_NAMES.flatMap((signal) => Object.values(OF_PAIR[signal]));
export const PAIR_FEATURE_NAMES = SIGNAL_NAMES.flatMap((signal) => Object.keys(OF_PAIR[signal]));
export const TERM_FEATURE_NAMES = Object.keys(OF_TERM);
/** By feature of a pair. */
export const SIGNALS_OF_FEATURES = SIGNAL_NAMES.flatMap((signal) => Object.keys(OF_PAIR[signal]).map(() => signal));

export interface Description {
  /** [anchors, pair features] */
  pairs: Float32Array;
  /** The highest that each of those is on the shortlist, and then the features of the term. */
  context: Float32Array;
  /** How much more like a term that people dismissed it is than like any concept, as a difference of cosines. */
  likeDismissed: number;
  /** By anchor. */
  isLeaf: boolean[];
  isRespelling: boolean[];
  isMarkedOtherwise: boolean[];
}

export function describe(around: Surroundings, anchors: readonly TaxonomyNode[]): Description {
  const pairs = anchors.map((anchor) => pairOf(around, anchor));
  const values = new Float32Array(pairs.length * PAIR_FEATURES.length);
  const best = PAIR_FEATURES.map((feature, column) => {
    let greatest = pairs.length > 0 ? -Infinity : 0;
    pairs.forEach((pair, row) => {
      const value = (values[row * PAIR_FEATURES.length + column] = Number(feature(pair)));
      if (value > greatest) greatest = value;
    });
    return greatest;
  });
  return {
    pairs: values,
    context: Float32Array.from([...best, ...Object.values(OF_TERM).map((feature) => Number(feature(around)))]),
    likeDismissed: Math.max(0, around.dismissedCosine - meanOfNearest(around, 1)),
    isLeaf: pairs.map(({ childCount }) => childCount === 0),
    isRespelling: pairs.map(isRespelling),
    isMarkedOtherwise: pairs.map(isMarkedOtherwise),
  };
}
