// How much at home a term is in the graph.
import { mean, range } from "../../../common/collections.js";
import { dot } from "../../vectors.js";
import { allKnown, type Features, isKnown, stretched } from "./features.js";
import type { Surroundings } from "./name-index.js";
import type { Name } from "./names.js";

/** In words. */
const LONGEST_NAMED_PART = 6;

/** A term, and the terms that people dismissed. */
type Stranger = Surroundings & { dismissed: readonly Name[] };

/** The mean cosine of the term with its `count` closest names. */
const meanOfNearest = ({ byMeaning }: Surroundings, count: number): number =>
  mean(byMeaning.slice(0, count).map(({ cosine }) => cosine));
const headCosines = ({ term, byMeaning }: Surroundings): number[] =>
  byMeaning.map(({ name }) => dot(term.headVector, name.headVector)).sort((a, b) => b - a);

/** How many of the term's last words, or of its first, are together a concept's whole name. */
function namedWords({ term: { spelling }, isName }: Surroundings, side: "last" | "first"): number {
  const counts = range(Math.min(LONGEST_NAMED_PART, spelling.stems.length - 1)).map((index) => index + 1);
  const partOf = (count: number): string[] =>
    side === "last" ? spelling.stems.slice(-count) : spelling.stems.slice(0, count);
  return counts.findLast((count) => isName(partOf(count))) ?? 0;
}

/** The factors bring the features to similar sizes. The stored weights assume them, and know the features by name. */
const STRANGENESS: Features<Stranger> = {
  constant: () => 1,
  nearest: (around) => stretched(meanOfNearest(around, 1)),
  nearestFew: (around) => stretched(meanOfNearest(around, 5)),
  nearestMany: (around) => stretched(meanOfNearest(around, 30)),
  nearestHead: (around) => stretched(headCosines(around).at(0) ?? 0),
  nearestHeads: (around) => stretched(mean(headCosines(around).slice(0, 5))),
  knownWords: (around) => mean(around.term.wording.label.map((stem) => Number(isKnown(around, stem)))),
  allWordsKnown: allKnown,
  knownHead: (around) => isKnown(around, around.term.wording.head),
  headCount: ({ term, heads }) => Math.log1p(heads.count(term.wording.head)) / 3,
  endsWithName: (around) => namedWords(around, "last") > 0,
  endsWithLongName: (around) => namedWords(around, "last") > 1,
  startsWithName: (around) => namedWords(around, "first") > 0,
  brevity: ({ term }) => 1 / Math.max(1, term.wording.label.length),
  likeDismissed: ({ dismissed, ...around }) => {
    const cosines = dismissed.map((other) => (other === around.term ? 0 : dot(around.term.vector, other.vector)));
    return 10 * Math.max(0, Math.max(...cosines) - meanOfNearest(around, 1));
  },
};

export const STRANGENESS_FEATURES = Object.keys(STRANGENESS);

export function strangenessOf(around: Surroundings, dismissed: readonly Name[]): number[] {
  return Object.values(STRANGENESS).map((feature) => Number(feature({ ...around, dismissed })));
}
