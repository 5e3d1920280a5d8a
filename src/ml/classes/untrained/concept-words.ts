// The words of a taxonomy's names. A concept is read when it first comes into a shortlist.
import { append, memoised } from "../../../common/collections.js";
import { mapInTurns } from "../../../processes/turns.js";
import { spellingOf, withoutPlural } from "../../parents/spelling/spelling.js";
import { phraseOf } from "../../parents/taxonomy/phrase.js";
import { type ConceptProfiles, openingNamesOf } from "../concept-profiles.js";

/** Of a concept's label and synonyms, so many are compared word by word. */
const MAX_NAMES = 12;

/** One thing that a concept's name lists. Its last word is its head. */
export interface Reading {
  words: string[];
  stems: string[];
}

export class ConceptWords {
  private constructor(
    private readonly taxonomy: ConceptProfiles,
    /** By stem: how many concepts have it in their label. */
    private readonly counts: ReadonlyMap<string, number>,
    /** By the key of a label: the slots that have it. */
    private readonly holders: ReadonlyMap<string, number[]>,
  ) {}

  static async of(taxonomy: ConceptProfiles): Promise<ConceptWords> {
    const counts = new Map<string, number>();
    const holders = new Map<string, number[]>();
    await mapInTurns(taxonomy.concepts, (concept, slot) => {
      const { stems } = spellingOf(openingNamesOf(concept)[0]);
      append(holders, stems.join(""), slot);
      for (const stem of new Set(stems)) counts.set(stem, (counts.get(stem) ?? 0) + 1);
    });
    return new ConceptWords(taxonomy, counts, holders);
  }

  /**
   * The concepts whose labels, and those of the concepts above them, are these steps, from the lowest up. A shop may
   * leave out the top levels, or put its own above them.
   */
  namedBy(steps: readonly string[]): number[] {
    const holders = steps.map((step) => this.holders.get(spellingOf(step).stems.join("")) ?? []);
    const { concepts } = this.taxonomy;
    const fits = (slot: number, level: number): boolean => {
      if (level === steps.length) return true;
      const { parentIds } = concepts[slot];
      const parents = holders[level].filter((holder) => parentIds.includes(concepts[holder].id));
      return parentIds.length === 0 || parents.some((parent) => fits(parent, level + 1));
    };
    return holders[0].filter((slot) => fits(slot, 1));
  }

  has(stem: string): boolean {
    return this.counts.has(stem);
  }

  /** From 1 for a word of one label, down towards 0. It does not grow with the taxonomy. */
  rarity(stem: string): number {
    const { length } = this.taxonomy.concepts;
    return Math.log(1 + length / (this.counts.get(stem) ?? 1)) / Math.log(1 + length);
  }

  readonly readingsOf = memoised((slot: number): Reading[] =>
    openingNamesOf(this.taxonomy.concepts[slot])
      .slice(0, MAX_NAMES)
      .flatMap((name) => {
        const { words, readings } = phraseOf(name, false);
        const wordOf = new Map(words.map((word) => [withoutPlural(word), word]));
        return readings.map(({ stems }) => ({ stems, words: stems.map((stem) => wordOf.get(stem) ?? stem) }));
      }),
  );

  /** The concept, and then each above it, through first parents. */
  readonly lineageOf = memoised((slot: number): number[] => {
    const lineage = new Set([slot]);
    for (const step of lineage) lineage.add(this.taxonomy.parents[step]);
    return [...lineage];
  });

  /** Of all its names, with what qualifies them. */
  readonly stemsOf = memoised(
    (slot: number) => new Set(openingNamesOf(this.taxonomy.concepts[slot]).flatMap((name) => spellingOf(name).stems)),
  );
}
