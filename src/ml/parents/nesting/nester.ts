// Each term's possible parents among the others of its list, with probabilities. Two small networks take turns: the
// second also sees what the first made of the whole list.
import { unique } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import { dot, softmax, stack } from "../../vectors.js";
import { inputsOf, type ListwiseNetwork, MAX_ANCHORS } from "./listwise-network.js";
import { type Anchor, FirstGuesses, GUESS_FEATURES, type Shares } from "./first-guesses.js";
import { OF_THE_TERM, PAIR_FEATURES } from "./pair-features.js";
import type { Entry, TermList } from "./term-list.js";

// How many of a term's possible parents come from each source.
const MAX_ROOTS = 12;
const MAX_QUOTED = 8;
const MAX_BY_CLASS_WORDS = 12;
const MAX_PER_CLASS_WORD = 2;
const MAX_GENERAL = 10;

/** The last of the first pass's features says whether the anchor is the top. */
export const FIRST_WIDTH = Object.keys(PAIR_FEATURES).length + 1;
export const SECOND_WIDTH = FIRST_WIDTH + Object.keys(GUESS_FEATURES).length;

/** A term, and the anchors that compete to be its parent. */
export interface Contest {
  term: Entry;
  anchors: Anchor[];
  /** [anchors, features] */
  features: Float32Array;
}

export function firstContests(list: TermList, allowsTop: boolean): Promise<Contest[]> {
  const { entries } = list;
  const generality = ({ asNeighbour, asQuoted, asEnding }: Entry): number => asNeighbour / 2 + asQuoted + asEnding;
  const general = entries.toSorted((a, b) => generality(b) - generality(a)).slice(0, MAX_GENERAL);
  const roots = entries.filter(({ role }) => role === "root").slice(0, MAX_ROOTS);
  return mapInTurns(
    entries.filter(({ role }) => role === "term"),
    (term) => {
      const likely = [...roots, ...likelyParents(term, list), ...general];
      // Which concepts are likely is for the graph's ranker to say, if it has been asked.
      const chosen = term.ranked
        ? [...term.ranked.map(({ place }) => entries[place]), ...likely.filter(({ role }) => role === "term")]
        : likely;
      const others = unique(chosen).filter((entry) => entry !== term);
      const mayBeAtTop = allowsTop || others.length === 0;
      const anchors = [...(mayBeAtTop ? [null] : []), ...others].slice(0, MAX_ANCHORS);
      return { term, anchors, features: stack(anchors.map((anchor) => pairFeatures(list, term, anchor))) };
    },
  );
}

function likelyParents({ endings, quoted, neighbours, classWords }: Entry, { byHead }: TermList): Entry[] {
  const named = [...classWords.keys()]
    .flatMap((word) => byHead.get(word)?.slice(0, MAX_PER_CLASS_WORD) ?? [])
    .slice(0, MAX_BY_CLASS_WORDS);
  return [...endings, ...quoted.slice(0, MAX_QUOTED), ...neighbours, ...named];
}

function pairFeatures(list: TermList, term: Entry, anchor: Anchor): Float32Array {
  const pair = { list, term, anchor: anchor ?? term, cosine: anchor ? dot(term.vector, anchor.vector) : 0 };
  const values = Object.entries(PAIR_FEATURES).map(([name, feature]) =>
    anchor || OF_THE_TERM.has(name) ? Number(feature(pair)) : 0,
  );
  return Float32Array.from([...values, Number(!anchor)]);
}

export async function secondContests(contests: readonly Contest[], first: ListwiseNetwork): Promise<Contest[]> {
  const guesses = new FirstGuesses();
  await mapInTurns(contests, (contest) => guesses.add(contest.term, outcomeOf(contest, first)));
  return mapInTurns(contests, ({ term, anchors, features }) => {
    const votes = guesses.votesFor(term);
    const rows = anchors.flatMap((anchor, row) => [
      features.subarray(row * FIRST_WIDTH, (row + 1) * FIRST_WIDTH),
      Float32Array.from(Object.values(GUESS_FEATURES), (feature) => Number(feature({ guesses, term, anchor, votes }))),
    ]);
    return { term, anchors, features: stack(rows) };
  });
}

/** Each anchor's probability of being the parent. */
export function outcomeOf({ anchors, features }: Contest, network: ListwiseNetwork): Shares {
  const probabilities = softmax(network.score(inputsOf(features, features.length / anchors.length)));
  return new Map(anchors.map((anchor, row) => [anchor, probabilities[row]]));
}
