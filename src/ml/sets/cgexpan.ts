// CGExpan (Zhang et al., ACL 2020) grows a few seed entities into their class, with a frozen masked language model.
// Each round has three steps, which `SetGrower` at the end of this file repeats:
//   1. Generate class names, by masking the class in Hearst patterns: "[MASK] such as Illinois, Texas and Ohio".
//   2. Rank them against the members' mentions. The best is the positive name, and its rivals are negative names.
//   3. Select the entities that fit both the positive name and the members.
// An entity is given by its place in the pool of candidates. In the paper's terms, with D the model's width:
//   Xe [mentions, D]  the vectors at a mask that is put in place of each mention of the entity e
//   Xc [6, D]         the vectors at the members' mask in the six patterns, with the class name c filled in
// Departure: by default the rounds only grow a core of ten, against which membership.ts ranks every candidate.
import { mean, memoised, range, sum, unique } from "../../common/collections.js";
import { foldName, unitsOf } from "../../common/names.js";
import { Random } from "../random.js";
import { dot, topIndices } from "../vectors.js";
import type { ClassNamer, ClassVectors } from "./class-names.js";
import { clozeOf } from "./cloze-patterns.js";
import { singularOf } from "./name-lookup.js";
import type { ExpansionSettings } from "./settings.js";
import type { Shortlist } from "./shortlist.js";

// 1. Generate class names

/** Departure: the authors run 36 in a round. */
const PROBES = 6;
const MEMBERS_PER_PROBE = 3;
const WORDS_PER_MASK = 3;
const MAX_NAME_WORDS = 3;
const KEPT_NAMES = 12;

/** Noun phrases that fill the class's place in Hearst patterns, grown leftwards a word at a time. Commonest first. */
export async function generateClassNames(
  namer: ClassNamer,
  members: readonly string[],
  random: Random,
): Promise<string[]> {
  const { language } = namer;
  const patterns = language.hearstPatterns;
  // A beam is the text on each side of the class, and as much of the class's name as has been found.
  let beams = range(PROBES).map((probe) => {
    const list = language.list(random.sample(members, MEMBERS_PER_PROBE));
    return { ...clozeOf(patterns[probe % patterns.length], "Y", list), name: "" };
  });

  const timesFound = new Map<string, number>();
  for (let length = 1; length <= MAX_NAME_WORDS; length++) {
    const gaps = beams.map(({ before, name, after }) => ({ before, after: name + after }));
    // Departure: vague words, such as "other" and "nearby", are passed over.
    const words = await namer.likeliestWords(gaps, WORDS_PER_MASK);
    beams = beams
      .flatMap((beam, index) => words[index].map((word) => ({ ...beam, name: language.space + word + beam.name })))
      .filter(({ name }) => namer.isNounPhrase(name.trim(), length));
    for (const beam of beams) {
      const name = beam.name.trim();
      timesFound.set(name, (timesFound.get(name) ?? 0) + 1);
    }
  }

  const memberNames = new Set(members.map(foldName));
  const names = [...timesFound.keys()].filter((name) => !memberNames.has(foldName(name)));
  const counts = names.map((name) => timesFound.get(name) ?? 0);
  return topIndices(counts, KEPT_NAMES).map((index) => names[index]);
}

// 2. Rank them

/** The paper's k. */
const BEST_CONTEXTS = 5;
/** Departure: the paper sets no limit. */
const MAX_NEGATIVE_NAMES = 5;

export interface RankedNames {
  positive: string;
  negatives: string[];
}

/** How well an entity fits a class name. */
type ClassFit = (entity: number, name: string) => number;

/** The paper's M(e, c): the mean of the k best, over Xe, of the highest cosine with Xc. */
export function contextFit(contexts: readonly Float32Array[], patterns: readonly Float32Array[]): number {
  const fits = contexts.map((context) => Math.max(...patterns.map((pattern) => dot(context, pattern)))); // [mentions]
  return mean(fits.sort((a, b) => b - a).slice(0, BEST_CONTEXTS));
}

/**
 * The positive name has the highest sum of reciprocal ranks over the members, unless the user has `given` one.
 * The negative names fit every seed less well than it does.
 */
export function rankNames(
  names: readonly string[],
  { seeds, members, given }: { seeds: readonly number[]; members: readonly number[]; given?: string },
  fitOf: ClassFit,
): RankedNames {
  const rankings = members.map((member) => names.toSorted((a, b) => fitOf(member, b) - fitOf(member, a)));
  const votes = names.map((name) => sum(rankings.map((ranking) => 1 / (1 + ranking.indexOf(name))))); // [names]
  const ranked = topIndices(votes, names.length).map((index) => names[index]);
  const positive = given ?? ranked[0];

  // Departure: a name with the same last word, or last ideograph, is no rival: "southern states" beside "states".
  const headOf = (name: string): string | undefined => unitsOf(name).at(-1)?.folded;
  const isNegative = (name: string): boolean =>
    headOf(name) !== headOf(positive) && seeds.every((seed) => fitOf(seed, name) < fitOf(seed, positive));
  return { positive, negatives: ranked.filter(isNegative).slice(0, MAX_NEGATIVE_NAMES) };
}

// 3. Select entities

/** The paper's T. */
const SAMPLES = 18;
/** Departure: by default the local score has a quarter of the weight, not half, and a sample has six members. */
const SCORING = {
  MOSTLY_GLOBAL: { localShare: 1 / 4, sampleSize: 6 },
  PAPER: { localShare: 1 / 2, sampleSize: 3 },
  AUTHORS: { localShare: 5 / 6, sampleSize: 3 },
};
/** Departure: by default a negative name must win by 0.1. Many are near-synonyms, and win by chance. */
const FILTER_MARGIN = { LENIENT: 0.1, STRICT: 0, NO_FILTER: Infinity, NONE: Infinity };

/** What one round selects by. */
interface Round {
  settings: ExpansionSettings;
  /** Departure: it is drawn once for a query, where the authors draw one in each round. */
  shortlist: Shortlist;
  namer: ClassNamer;
  /** Absent if names are switched off, or none was found. */
  names: RankedNames | undefined;
  fitOf: ClassFit;
  /** Xe */
  contextsOf: (entity: number) => Float32Array[];
}

/** The rank ensemble: scores the candidates against several samples of the members, and sums their votes. Best first. */
async function rankEntities(round: Round, members: number[], candidates: number[], random: Random): Promise<number[]> {
  const { settings, shortlist } = round;
  const { localShare, sampleSize } = SCORING[settings.scoring];
  const samples = range(SAMPLES).map(() => random.sample(members, sampleSize)); // [T, sampleSize]
  const localScore = await localScorer(round, samples);

  const totals = new Float32Array(candidates.length);
  samples.forEach((sample, sampleIndex) => {
    const scores = candidates.map((entity) => {
      // Departure: likeness is by default more than the cosine of the mean mask vectors. candidates.ts lists its parts.
      const global = fromZeroToOne(shortlist.meanLikeness(entity, sample));
      // A weighted geometric mean. With equal shares it is the paper's √(local · global).
      const score = localScore
        ? fromZeroToOne(localScore(entity, sampleIndex)) ** localShare * global ** (1 - localShare)
        : global;
      // Departure: the names that the user excluded push away what resembles them.
      return score - shortlist.repulsion(entity);
    }); // [candidates]
    const votes = settings.aggregator === "SCORE" ? minMaxScaled(scores) : reciprocalRanks(scores);
    votes.forEach((vote, index) => (totals[index] += vote));
  });
  return topIndices(totals, totals.length).map((index) => candidates[index]);
}

/** The local score is the entity's fit to the positive name. Without a name there is none. */
async function localScorer(
  { settings, shortlist, namer, names, fitOf, contextsOf }: Round,
  samples: number[][],
): Promise<((entity: number, sampleIndex: number) => number) | undefined> {
  if (!names) return undefined;
  if (settings.scoring !== "AUTHORS") return (entity) => fitOf(entity, names.positive);
  // The authors' code differs from their paper: in place of Xc it has one pattern, which holds the sample too.
  const sampleNames = samples.map((sample) => shortlist.pool.namesOf(sample));
  const filledPatterns = await namer.vectorsBeside(names.positive, sampleNames); // [T, D]
  return (entity, sampleIndex) => contextFit(contextsOf(entity), [filledPatterns[sampleIndex]]);
}

/** Departure: a cosine can be negative, so it is moved to between 0 and 1 before two are multiplied. */
function fromZeroToOne(cosine: number): number {
  return Math.max(0, (1 + cosine) / 2);
}

function reciprocalRanks(scores: readonly number[]): number[] {
  const bestFirst = range(scores.length).sort((a, b) => scores[b] - scores[a]);
  const votes = new Array<number>(scores.length);
  bestFirst.forEach((index, rank) => (votes[index] = 1 / (rank + 1)));
  return votes;
}

function minMaxScaled(scores: readonly number[]): number[] {
  const lowest = Math.min(...scores);
  const highest = Math.max(...scores);
  return scores.map((score) => (score - lowest) / (highest - lowest || 1));
}

/** An entity counts only if the positive name fits it better than every negative one does. */
function passesFilter({ settings, names, fitOf }: Round, entity: number): boolean {
  if (!names) return true;
  const margin = FILTER_MARGIN[settings.guidance];
  return names.negatives.every((negative) => fitOf(entity, negative) < fitOf(entity, names.positive) + margin);
}

// The rounds

const MAX_ROUNDS = 40;
/** Growth stops after this many rounds in a row that leave the set no larger. */
const MAX_IDLE_ROUNDS = 3;
/** A round adds five members, or one for every five that were added before it if that is more. */
const LEAST_ADDED = 5;
const MEMBERS_PER_ADDITION = 5;
/** Departure: by default only the first two rounds generate names, which is slow. Later ones rank them again. */
const NAMING_ROUNDS = { ONCE: 1, TWICE: 2, EVERY_ROUND: Infinity };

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
  /** Departure: it is seeded, so the same query gives the same answer. */
  readonly #random = new Random(1);
  /** Of every name that has been generated or given so far. */
  readonly #classVectors = new Map<string, ClassVectors>();
  readonly #contextsOf = memoised((entity: number) => this.shortlist.pool.contexts(entity));
  readonly #fitsTo = memoised((name: string) => memoised(this.#fitTo(name)));
  readonly #singularOf = memoised((entity: number) => singularOf(this.shortlist.pool.candidates[entity].name));

  constructor(
    private readonly shortlist: Shortlist,
    private readonly namer: ClassNamer,
    private readonly query: Growth,
  ) {}

  async grow(): Promise<GrownSet> {
    const { shortlist, namer } = this;
    const { size, settings, checkpoint } = this.query;
    const { seeds, pool } = shortlist;
    const fitOf: ClassFit = (entity, name) => this.#fitsTo(name)(entity);
    const round: Round = { settings, shortlist, namer, names: undefined, fitOf, contextsOf: this.#contextsOf };
    const namingRounds = settings.guidance === "NONE" ? 0 : NAMING_ROUNDS[settings.nameGeneration];

    let added: number[] = [];
    let idleRounds = 0;
    for (let done = 0; done < MAX_ROUNDS && idleRounds < MAX_IDLE_ROUNDS && added.length < size; done++) {
      await checkpoint();
      const sizeBefore = added.length;

      // 1. Generate class names.
      if (done < namingRounds) await this.#addNames([...seeds, ...added]);

      // 2. Rank them.
      round.names = this.#rankNames([...seeds, ...added], fitOf);

      // 3. Select entities. The filter also removes the mistakes of earlier rounds.
      added = added.filter((entity) => passesFilter(round, entity));
      const members = [...seeds, ...added];
      const candidates = this.#candidates().filter((entity) => !members.includes(entity));
      const ranked = await rankEntities(round, members, candidates, this.#random);
      const targetSize = added.length + Math.max(LEAST_ADDED, Math.ceil(added.length / MEMBERS_PER_ADDITION));
      for (const entity of ranked) {
        if (added.length === targetSize) break;
        if (passesFilter(round, entity)) added.push(entity);
      }

      idleRounds = added.length > sizeBefore ? 0 : idleRounds + 1;
    }

    const { names } = round;
    return {
      names,
      added: added.slice(0, size),
      eligible: this.#candidates().filter((entity) => passesFilter(round, entity)),
      fit: names && pool.fitTo(this.#classVectors.get(names.positive) as ClassVectors),
    };
  }

  async #addNames(members: readonly number[]): Promise<void> {
    const { className: given } = this.query;
    const generated = await generateClassNames(this.namer, this.shortlist.pool.namesOf(members), this.#random);
    const names = unique(given ? [given, ...generated] : generated);
    const newNames = names.filter((name) => !this.#classVectors.has(name));
    const vectors = await this.namer.vectors(newNames);
    newNames.forEach((name, index) => this.#classVectors.set(name, vectors[index]));
  }

  #rankNames(members: readonly number[], fitOf: ClassFit): RankedNames | undefined {
    if (this.#classVectors.size === 0) return undefined;
    const { className: given, settings } = this.query;
    const { seeds } = this.shortlist;
    const ranked = rankNames([...this.#classVectors.keys()], { seeds, members, given }, fitOf);
    return settings.guidance === "NO_FILTER" ? { ...ranked, negatives: [] } : ranked;
  }

  /**
   * Departure: by default, and for an entity with no mentions, the pool's centred fit stands in for M(e, c). It leaves
   * out what all class names share, which is most of each vector of Xc.
   */
  #fitTo(name: string): (entity: number) => number {
    const vectors = this.#classVectors.get(name) as ClassVectors;
    const centredFit = this.shortlist.pool.fitTo(vectors);
    if (this.query.settings.classFit === "CENTRED") return centredFit;
    return (entity) => {
      const contexts = this.#contextsOf(entity);
      return contexts.length > 0 ? contextFit(contexts, vectors.patterns) : centredFit(entity);
    };
  }

  /** A mined phrase such as "states" is the class, not a member. The authors drop entities that way too. */
  #candidates(): number[] {
    const { places, pool } = this.shortlist;
    const classNames = new Set([...this.#classVectors.keys()].map(singularOf));
    const mayBeClass = (entity: number): boolean =>
      !pool.candidates[entity].entityId || this.query.settings.scoring === "AUTHORS";
    const isClass = (entity: number): boolean => mayBeClass(entity) && classNames.has(this.#singularOf(entity));
    return places.filter((entity) => !isClass(entity));
  }
}
