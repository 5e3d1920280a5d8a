// The candidates that one query looks at closely, and their likeness to its members.
import { mean, memoised } from "../../common/collections.js";
import { giveWay, mapInTurns } from "../../processes/turns.js";
import { scoreOption } from "../probability/choice-model.js";
import { dot, topIndices } from "../vectors.js";
import type { CandidatePool } from "./candidates.js";
import type { ExpansionSettings } from "./settings.js";

const SHORTLIST_LENGTH = 400;
/** About the likeness of a name to its twin, in log odds. Dividing by it gives about a cosine. */
export const FULL_LIKENESS = 25;

/** All are places in the pool. */
export interface KnownMembers {
  seeds: number[];
  /** In the set already, beyond the seeds. */
  otherMembers: number[];
  excluded: number[];
}

/** Gives any candidate's mean likeness to the members, as about a cosine. */
export type Likeness = (members: readonly number[]) => (place: number) => number;

/** The weights are those of the pool's resemblances. */
export function likenessIn(
  pool: CandidatePool,
  evidence: ExpansionSettings["evidence"],
  weights: readonly number[],
): Likeness {
  return (members) => {
    const vectors = members.flatMap((member) => pool.candidates[member].mentions ?? []);
    const resemblances = pool.resemblanceTo(members);
    return (place) => {
      const { mentions } = pool.candidates[place];
      if (evidence === "MENTIONS" && mentions && vectors.length > 0)
        return mean(vectors.map((other) => dot(mentions, other)));
      return scoreOption(weights, resemblances(place)) / FULL_LIKENESS;
    };
  };
}

export class Shortlist {
  readonly #likenessTo = memoised((member: number) => memoised(this.likeness([member])));

  private constructor(
    readonly pool: CandidatePool,
    readonly seeds: readonly number[],
    /** Those most like the seeds come first. */
    readonly places: readonly number[],
    private readonly likeness: Likeness,
    private readonly repulsions: ReadonlyMap<number, number>,
  ) {}

  static async draw(
    pool: CandidatePool,
    { seeds, otherMembers, excluded }: KnownMembers,
    likeness: Likeness,
  ): Promise<Shortlist> {
    const scores = await mapInTurns(pool.candidates.keys(), likeness(seeds));
    for (const place of [...seeds, ...otherMembers, ...excluded]) scores[place] = -Infinity;
    const places = topIndices(scores, SHORTLIST_LENGTH);
    const repulsions = new Map<number, number>();
    for (const other of excluded) {
      const toOther = likeness([other]);
      for (const place of places) {
        const closerBy = toOther(place) - scores[place];
        repulsions.set(place, Math.max(repulsions.get(place) ?? 0, closerBy));
      }
      await giveWay();
    }
    return new Shortlist(pool, seeds, places, likeness, repulsions);
  }

  meanLikeness(place: number, members: readonly number[]): number {
    return mean(members.map((member) => this.#likenessTo(member)(place)));
  }

  /** How much closer the candidate is to an excluded name than to the seeds. */
  repulsion(place: number): number {
    return this.repulsions.get(place) ?? 0;
  }
}
