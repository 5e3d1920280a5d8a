// The features of the second pass. The first pass gives a rough taxonomy, which says who has children, and where a
// term's neighbours went.
import { mean, sum } from "../../../common/collections.js";
import { logShare } from "../../probability/log-share.js";
import { dot, softmax } from "../../vectors.js";
import type { Features } from "./pair-features.js";
import type { Entry } from "./term-list.js";

const VOTE_TEMPERATURE = 0.1;
/** Parents that are less likely than this change no feature, and would only cost time. */
const NEGLIGIBLE = 0.005;

/** An entry, or null for the top of the taxonomy. */
export type Anchor = Entry | null;
/** A probability, or another amount, for each anchor. */
export type Shares = Map<Anchor, number>;

interface Guessed {
  guesses: FirstGuesses;
  term: Entry;
  anchor: Anchor;
  votes: Shares;
}

export class FirstGuesses {
  readonly #parents = new Map<Anchor, Shares>();
  /** The expected number of children. */
  readonly #children: Shares = new Map();

  add(term: Entry, parents: Shares): void {
    const likely = new Map([...parents].filter(([, probability]) => probability >= NEGLIGIBLE));
    this.#parents.set(term, likely);
    for (const [anchor, probability] of likely) this.#children.set(anchor, this.childCount(anchor) + probability);
  }

  /** The probability that `parent` is the parent of `child`. */
  link(child: Anchor, parent: Anchor): number {
    return this.#parents.get(child)?.get(parent) ?? 0;
  }

  childCount(anchor: Anchor): number {
    return this.#children.get(anchor) ?? 0;
  }

  /** The expected value of something about the term's parent. */
  overParents(term: Entry, valueOf: (parent: Anchor) => number): number {
    return sum([...(this.#parents.get(term) ?? [])].map(([parent, probability]) => probability * valueOf(parent)));
  }

  /** The parents of the term's neighbours, of which the closer count for more. */
  votesFor({ neighbours, vector }: Entry): Shares {
    const weights = softmax(Float32Array.from(neighbours, (near) => dot(near.vector, vector) / VOTE_TEMPERATURE));
    const votes: Shares = new Map();
    neighbours.forEach((near, rank) => {
      for (const [parent, probability] of this.#parents.get(near) ?? [])
        votes.set(parent, (votes.get(parent) ?? 0) + weights[rank] * probability);
    });
    return votes;
  }
}

/** The stored weights assume this order, and the factors that bring the features to similar sizes. */
export const GUESS_FEATURES: Features<Guessed> = {
  guess: ({ guesses, term, anchor }) => guesses.link(term, anchor),
  logGuess: ({ guesses, term, anchor }) => logShare(guesses.link(term, anchor)),
  reverseGuess: ({ guesses, term, anchor }) => guesses.link(anchor, term),
  otherChildren: ({ guesses, term, anchor }) => Math.log1p(guesses.childCount(anchor) - guesses.link(term, anchor)) / 2,
  termsChildren: ({ guesses, term }) => Math.log1p(guesses.childCount(term)) / 2,
  votes: ({ votes, anchor }) => 2 * (votes.get(anchor) ?? 0),
  logVotes: ({ votes, anchor }) => logShare(votes.get(anchor) ?? 0),
  neighboursUnder: ({ guesses, term, anchor }) => 3 * mean(term.neighbours.map((near) => guesses.link(near, anchor))),
  asGrandparent: ({ guesses, term, anchor }) => guesses.overParents(term, (parent) => guesses.link(parent, anchor)),
  asSibling: ({ guesses, term, anchor }) => guesses.overParents(term, (parent) => guesses.link(anchor, parent)),
};
