// How often a concept that a description mentions is a concept of that entity: "album" mostly is, "year" hardly ever.
import { foldName, NameFinder, unitsOf } from "../../common/names.js";
import type { Item, Span } from "./item.js";

/** A phrase that is seldom the entity's concept is not worth judging wherever it stands. */
const LEAST_RATE = 0.03;
/** Every phrase counts as having this many more mentions without a link, so that a rare one has a low rate. */
const PRIOR_MENTIONS = 2;

export interface Tally {
  /** Entities whose description mentions the phrase. */
  mentions: number;
  /** Those of them that have it as a concept. */
  links: number;
}

/** By folded phrase. */
export type Tallies = [string, Tally][];

/** What the tallies say of one description. */
export interface Links {
  tallyOf: (folded: string) => Tally;
  /** Where it mentions concepts that are worth judging. */
  spans: Span[];
}

export function tallyLinks(entities: readonly { description: string; concepts: string[] }[]): Tallies {
  const linked = entities.map(({ concepts }) => new Set(concepts.map(foldName)));
  const phrases = linked.flatMap((own) => [...own]);
  const tallies = new Map(phrases.map((phrase) => [phrase, { mentions: 0, links: 0 }]));
  const finder = new NameFinder([...tallies].map(([phrase, tally]) => [phrase, { phrase, tally }]));
  entities.forEach(({ description }, index) => {
    const mentioned = new Set([...finder.matches(unitsOf(description))].flatMap(({ values }) => values));
    for (const { phrase, tally } of mentioned) {
      tally.mentions++;
      if (linked[index].has(phrase)) tally.links++;
    }
  });
  return [...tallies].filter(([, { links }]) => links > 0);
}

export function linkRate({ mentions, links }: Tally): number {
  return links / (mentions + PRIOR_MENTIONS);
}

export class LinkIndex {
  readonly #tallies: Map<string, Tally>;
  readonly #finder: NameFinder<string>;

  constructor(tallies: Tallies) {
    this.#tallies = new Map(tallies);
    this.#finder = new NameFinder(tallies.map(([phrase]) => [phrase, phrase]));
  }

  /** For an entity that was tallied, give its folded concepts: it must not vouch for itself. */
  about({ units }: Item, own?: ReadonlySet<string>): Links {
    const tallyOf = (phrase: string): Tally => {
      const { mentions = 0, links = 0 } = this.#tallies.get(phrase) ?? {};
      const others = { mentions: mentions - (own ? 1 : 0), links: links - (own?.has(phrase) ? 1 : 0) };
      return others.links > 0 ? others : { mentions: 0, links: 0 };
    };
    const isLikely = (phrase: string): boolean => linkRate(tallyOf(phrase)) >= LEAST_RATE;
    const matches = [...this.#finder.matches(units)].filter(({ values }) => values.some(isLikely));
    return { tallyOf, spans: matches.map(({ first, last }) => ({ first, last })) };
  }
}
