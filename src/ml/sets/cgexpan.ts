// CGExpan (Zhang et al., ACL 2020): each round names the set's class, and adds the entities that fit both it and the set.
import { memoised, range, unique } from "../../common/collections.js";
import { Random } from "../random.js";
import { topIndices } from "../vectors.js";
import { type ClassNamer, type ClassVectors, contextFit, type RankedNames, rankNames } from "./class-names.js";
import { singularOf } from "./name-lookup.js";
import type { ExpansionSettings } from "./settings.js";
import type { Shortlist } from "./shortlist.js";

const SAMPLES = 18;
const LEAST_ADDED = 5;
const MAX_ROUNDS = 40;
const IDLE_ROUNDS = 3;
/** By how much a negative name must beat the positive one. Many are near-synonyms of it, and win by chance. */
const FILTER_MARGIN = { LENIENT: 0.1, STRICT: 0, NO_FILTER: Infinity, NONE: Infinity };
/** The local score's share of the geometric mean, and how many members a sample has. */
const SCORING = {
  MOSTLY_GLOBAL: { localShare: 1 / 4, members: 6 },
  PAPER: { localShare: 1 / 2, members: 3 },
  AUTHORS: { localShare: 5 / 6, members: 3 },
};

export interface Growth {
  className?: string;
  /** How many members to add. */
  size: number;
  settings: ExpansionSettings;
  /** Throws once the answer is no longer wanted. */
  checkpoint: () => Promise<void>;
}

export interface GrownSet {
  names?: RankedNames;
  /** Places in the pool, in the order in which they were added. */
  added: number[];
  /** Those of the shortlist that the class names do not rule out. */
  eligible: number[];
  /** How well a candidate fits the positive name. Absent when there is none. */
  fit?: (place: number) => number;
}

export class SetGrower {
  readonly #random = new Random(1);
  readonly #classVectors = new Map<string, ClassVectors>();
  readonly #contexts = memoised((place: number) => this.shortlist.pool.contexts(place));
  readonly #fits = memoised((name: string) => memoised(this.#fitTo(name)));
  readonly #singulars = memoised((place: number) => singularOf(this.shortlist.pool.candidates[place].name));

  constructor(
    private readonly shortlist: Shortlist,
    private readonly namer: ClassNamer,
    private readonly query: Growth,
  ) {}

  async grow(): Promise<GrownSet> {
    const { size, checkpoint } = this.query;
    const { seeds } = this.shortlist;
    let added: number[] = [];
    let names: RankedNames | undefined;
    for (let round = 0, idle = 0; round < MAX_ROUNDS && idle < IDLE_ROUNDS && added.length < size; round++) {
      await checkpoint();
      const before = added.length;
      names = await this.#nameClass([...seeds, ...added], round);
      added = added.filter((place) => this.#belongs(place, names));
      const count = Math.max(LEAST_ADDED, Math.ceil(added.length / 5));
      added.push(...(await this.#select([...seeds, ...added], names, count)));
      idle = added.length > before ? 0 : idle + 1;
    }
    return {
      names,
      added: added.slice(0, size),
      eligible: this.#candidates().filter((place) => this.#belongs(place, names)),
      fit: names && this.shortlist.pool.fitTo(this.#classVectors.get(names.positive) as ClassVectors),
    };
  }

  #fitTo(name: string): (place: number) => number {
    const vectors = this.#classVectors.get(name) as ClassVectors;
    const centredFit = this.shortlist.pool.fitTo(vectors);
    if (this.query.settings.classFit === "CENTRED") return centredFit;
    return (place) =>
      this.#contexts(place).length > 0 ? contextFit(this.#contexts(place), vectors.patterns) : centredFit(place);
  }

  async #nameClass(members: number[], round: number): Promise<RankedNames | undefined> {
    const { className: given, settings } = this.query;
    const { seeds } = this.shortlist;
    if (settings.guidance === "NONE") return undefined;
    if (round < { ONCE: 1, TWICE: 2, EVERY_ROUND: Infinity }[settings.nameGeneration]) {
      const generated = await this.namer.generate(this.#namesOf(members), this.#random);
      const fresh = unique([...(given ? [given] : []), ...generated]).filter((name) => !this.#classVectors.has(name));
      (await this.namer.vectors(fresh)).forEach((vectors, index) => this.#classVectors.set(fresh[index], vectors));
    }
    if (this.#classVectors.size === 0) return undefined;
    const ranked = rankNames([...this.#classVectors.keys()], { seeds, members, given }, (place, name) =>
      this.#fits(name)(place),
    );
    return settings.guidance === "NO_FILTER" ? { ...ranked, negatives: [] } : ranked;
  }

  /** The positive name must fit better than every negative one. */
  #belongs(place: number, names: RankedNames | undefined): boolean {
    const margin = FILTER_MARGIN[this.query.settings.guidance];
    return (
      names?.negatives.every((negative) => this.#fits(negative)(place) < this.#fits(names.positive)(place) + margin) ??
      true
    );
  }

  /** The rank ensemble: scores the shortlist against several samples of the members, and sums over them. */
  async #select(members: number[], names: RankedNames | undefined, count: number): Promise<number[]> {
    const shortlist = this.#candidates().filter((place) => !members.includes(place));
    const samples = range(SAMPLES).map(() =>
      this.#random.sample(members, SCORING[this.query.settings.scoring].members),
    );
    const scorers = await this.#scorers(samples, names);
    const totals = new Float32Array(shortlist.length);
    for (const scorer of scorers) {
      const scores = shortlist.map((place) => scorer(place) - this.shortlist.repulsion(place));
      this.#votes(scores).forEach((vote, index) => (totals[index] += vote));
    }
    const chosen: number[] = [];
    for (const index of topIndices(totals, totals.length)) {
      if (this.#belongs(shortlist[index], names) && chosen.push(shortlist[index]) === count) break;
    }
    return chosen;
  }

  /** A mined phrase such as "states" is the class, not a member. The authors drop entities that way too. */
  #candidates(): number[] {
    const { places, pool } = this.shortlist;
    const classNames = new Set([...this.#classVectors.keys()].map(singularOf));
    const mayBeClass = (place: number): boolean =>
      !pool.candidates[place].entityId || this.query.settings.scoring === "AUTHORS";
    return places.filter((place) => !(mayBeClass(place) && classNames.has(this.#singulars(place))));
  }

  async #scorers(samples: number[][], names: RankedNames | undefined): Promise<((place: number) => number)[]> {
    const global = (place: number, sample: number[]): number => positive(this.shortlist.meanLikeness(place, sample));
    if (!names) return samples.map((sample) => (place) => global(place, sample));
    const { scoring } = this.query.settings;
    const { localShare } = SCORING[scoring];
    const filled =
      scoring === "AUTHORS" &&
      (await this.namer.vectorsBeside(
        names.positive,
        samples.map((sample) => this.#namesOf(sample)),
      ));
    return samples.map((sample, index) => (place) => {
      const local = filled ? contextFit(this.#contexts(place), [filled[index]]) : this.#fits(names.positive)(place);
      return positive(local) ** localShare * global(place, sample) ** (1 - localShare);
    });
  }

  #votes(scores: number[]): number[] {
    if (this.query.settings.aggregator === "SCORE") {
      const lowest = Math.min(...scores);
      const highest = Math.max(...scores);
      return scores.map((score) => (score - lowest) / (highest - lowest || 1));
    }
    const votes = new Array<number>(scores.length);
    range(scores.length)
      .sort((a, b) => scores[b] - scores[a])
      .forEach((index, rank) => (votes[index] = 1 / (rank + 1)));
    return votes;
  }

  #namesOf(places: readonly number[]): string[] {
    return places.map((place) => this.shortlist.pool.candidates[place].name);
  }
}

/** Takes a cosine to between 0 and 1, so that two can be multiplied. */
function positive(cosine: number): number {
  return Math.max(0, (1 + cosine) / 2);
}
