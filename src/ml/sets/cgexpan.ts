// CGExpan (Zhang et al., ACL 2020): each round names the set's class, and adds the entities that fit both it and the set.
import { mean, memoised, range, unique } from "../../common/collections.js";
import { foldName } from "../../common/names.js";
import { Random } from "../random.js";
import { topIndices } from "../vectors.js";
import type { CandidateEntity, CandidatePool } from "./candidates.js";
import { type ClassNamer, fit, type RankedNames, rankNames } from "./class-names.js";
import type { ExpansionSettings } from "./settings.js";

const SAMPLES = 18;
const SHORTLIST = 300;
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

export interface Expansion {
  /** All are places in the pool. */
  seeds: number[];
  otherMembers: number[];
  excluded: number[];
  className?: string;
  limit: number;
  settings: ExpansionSettings;
  /** Throws once the answer is no longer wanted. */
  checkpoint: () => Promise<void>;
}

export interface GrownSet {
  names?: RankedNames;
  members: { place: number; confidence: number }[];
}

export class SetGrower {
  /** Keeps the scores of one query. The benchmark replaces it, to measure what that saves. */
  static remember = memoised;

  readonly #random = new Random(1);
  readonly #classVectors = new Map<string, Float32Array[]>();
  readonly #contexts = SetGrower.remember((place: number) => this.pool.contexts(place));
  readonly #fits = SetGrower.remember((name: string) =>
    SetGrower.remember((place: number) => fit(this.#contexts(place), this.#classVectors.get(name) ?? [])),
  );
  readonly #similarities = SetGrower.remember((member: number) =>
    SetGrower.remember((place: number) => this.pool.similarity(member, place, this.query.settings.evidence)),
  );

  constructor(
    private readonly pool: CandidatePool,
    private readonly namer: ClassNamer,
    private readonly query: Expansion,
  ) {}

  async grow(): Promise<GrownSet> {
    const { seeds, limit, checkpoint } = this.query;
    let added: number[] = [];
    let names: RankedNames | undefined;
    for (let round = 0, idle = 0; round < MAX_ROUNDS && idle < IDLE_ROUNDS && added.length < limit; round++) {
      await checkpoint();
      const before = added.length;
      names = await this.#nameClass([...seeds, ...added], round);
      added = added.filter((place) => this.#belongs(place, names));
      const count = Math.max(LEAST_ADDED, Math.ceil(added.length / 5));
      added.push(...(await this.#select([...seeds, ...added], names, count)));
      idle = added.length > before ? 0 : idle + 1;
    }
    return { names, members: this.#withConfidence(added.slice(0, limit)) };
  }

  async #nameClass(members: number[], round: number): Promise<RankedNames | undefined> {
    const { seeds, className: given, settings } = this.query;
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
    const shortlist = this.#shortlist(members);
    const samples = range(SAMPLES).map(() =>
      this.#random.sample(members, SCORING[this.query.settings.scoring].members),
    );
    const scorers = await this.#scorers(samples, names);
    const totals = new Float32Array(shortlist.length);
    const repulsions = shortlist.map((place) => this.#repulsion(place, members));
    for (const scorer of scorers) {
      const scores = shortlist.map((place, index) => scorer(place) - repulsions[index]);
      this.#votes(scores).forEach((vote, index) => (totals[index] += vote));
    }
    const chosen: number[] = [];
    for (const index of topIndices(totals, totals.length)) {
      if (this.#belongs(shortlist[index], names) && chosen.push(shortlist[index]) === count) break;
    }
    return chosen;
  }

  #shortlist(members: number[]): number[] {
    const { otherMembers, excluded, settings } = this.query;
    const likeness = this.pool.likenessTo(members);
    for (const place of [...members, ...otherMembers, ...excluded]) likeness[place] = -Infinity;
    const classNames = new Set([...this.#classVectors.keys()].map(foldName));
    // A mined phrase such as "states" is the class, not a member. The authors drop entities that way too.
    const isClass = ({ name, entityId }: CandidateEntity): boolean =>
      (!entityId || settings.scoring === "AUTHORS") && classNames.has(foldName(name));
    return topIndices(likeness, SHORTLIST).filter((place) => !isClass(this.pool.candidates[place]));
  }

  async #scorers(samples: number[][], names: RankedNames | undefined): Promise<((place: number) => number)[]> {
    const global = (place: number, sample: number[]): number =>
      positive(mean(sample.map((member) => this.#similarities(member)(place))));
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
      const local = filled ? fit(this.#contexts(place), [filled[index]]) : this.#fits(names.positive)(place);
      return positive(local) ** localShare * global(place, sample) ** (1 - localShare);
    });
  }

  /** How much closer the entity is to an excluded one than to the members. */
  #repulsion(place: number, members: readonly number[]): number {
    const { excluded } = this.query;
    if (excluded.length === 0) return 0;
    const likeness = (other: number): number => this.#similarities(other)(place);
    return Math.max(0, Math.max(...excluded.map(likeness)) - mean(members.map(likeness)));
  }

  #votes(scores: number[]): number[] {
    if (this.query.settings.aggregator === "SCORE") {
      const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
      return scores.map((score) => (score - lowest) / (highest - lowest || 1));
    }
    const votes = new Array<number>(scores.length);
    range(scores.length)
      .sort((a, b) => scores[b] - scores[a])
      .forEach((index, rank) => (votes[index] = 1 / (rank + 1)));
    return votes;
  }

  /** A member's mean likeness to those before it, and never above theirs: it was chosen on their word. */
  #withConfidence(added: number[]): GrownSet["members"] {
    let confidence = 1;
    return added.map((place, index) => {
      const earlier = [...this.query.seeds, ...added.slice(0, index)];
      confidence = Math.max(0, Math.min(confidence, mean(earlier.map((member) => this.#similarities(member)(place)))));
      return { place, confidence };
    });
  }

  #namesOf(places: readonly number[]): string[] {
    return places.map((place) => this.pool.candidates[place].name);
  }
}

/** Takes a cosine to between 0 and 1, so that two can be multiplied. */
function positive(cosine: number): number {
  return (1 + cosine) / 2;
}
