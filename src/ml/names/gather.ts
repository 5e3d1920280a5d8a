// Gathers the names of many documents, so that each person, place and organisation comes once.
import { groupBy, sum, unique } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { foldName, type TextSpan } from "../../common/names.js";
import { onOneLine } from "../../common/text.js";
import { type Calibration, calibrated } from "../probability/calibration.js";
import { namingAt, worthOf } from "./describe.js";
import { FullNames, isBare, nameKey } from "./short-forms.js";
import { commonestType, type NameInText } from "./text-names.js";

const MAX_EXAMPLES = 3;
const MAX_ALIASES = 10;
/** Below this confidence, a name that is also a short form of another is taken for a mistyped mention of that. */
const STANDS_ALONE = 0.5;

/** For a name that stands once, and for one that recurs. scripts/calibrate-names.js prints them. */
const CALIBRATIONS: Calibration[] = [
  { slope: 0.45, offset: -0.65 },
  { slope: 0.45, offset: 0.8 },
];

export interface Example {
  documentId: number;
  span: TextSpan;
}

export interface GatheredName {
  name: string;
  type: NameType;
  aliases: string[];
  count: number;
  documentCount: number;
  /** The most telling first. */
  examples: Example[];
  /** That it is a real, whole name of that type. */
  confidence: number;
}

/** The mentions that their texts give one type and one fullest form. */
interface Tally {
  type: NameType;
  key: string;
  /** How often each is used. */
  spellings: Map<string, number>;
  /** Of a document that is about this person. */
  title?: string;
  documentIds: Set<number>;
  /** The sum of the mentions'. */
  probability: number;
  examples: (Example & { worth: number })[];
}

export class NameGatherer {
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly calibrations = CALIBRATIONS) {}

  add(document: { id: number; title: string | null; text: string }, names: readonly NameInText[]): void {
    const title = onOneLine(document.title ?? "");
    for (const { type, fullKey, probability, start, end, text } of names) {
      if (fullKey === null || type === "OTHER" || fullKey.length < 2 || !/\p{L}/u.test(text)) continue;
      const tally = this.#tally(type, fullKey);
      const spelling = onOneLine(text);
      tally.spellings.set(spelling, (tally.spellings.get(spelling) ?? 0) + 1);
      tally.probability += probability;
      const worth = worthOf(namingAt(document.text, { start, end }));
      tally.examples = mostTelling([...tally.examples, { documentId: document.id, span: { start, end, text }, worth }]);
      // The article on Niels Bohr may call him only "Niels Henrik David Bohr" and "Bohr".
      if (!tally.documentIds.has(document.id) && isShortTitle(title, tally)) {
        tally.title = title;
        tally.spellings.set(title, tally.spellings.get(title) ?? 0);
      }
      tally.documentIds.add(document.id);
    }
  }

  #tally(type: NameType, key: string): Tally {
    const tally = this.#tallies.get(`${type} ${key}`) ?? emptyTally(type, key);
    this.#tallies.set(`${type} ${key}`, tally);
    return tally;
  }

  /** The surnames that some text gives alone, folded. */
  bareSurnames(): string[] {
    const bare = [...this.#tallies.values()].filter(({ type, key }) => type === "PERSON" && isBare(key));
    return unique(bare.map(({ key }) => key.replace(/^.* /, "")));
  }

  /** The commonest first. A bare surname may be that of one of `knownPeople`, who then comes under their known name. */
  gather(knownPeople: readonly string[] = []): GatheredName[] {
    const known = new Map(knownPeople.map((name) => [nameKey(name), name]));
    const tallies = [...this.#tallies.values()];
    const joined = Array.from(
      groupBy(tallies, ({ type }) => type),
      ([type, own]) => withFullestKeys(type, own, type === "PERSON" ? [...known.keys()] : []),
    ).flat();
    const groups = Array.from(groupBy(joined, ({ key }) => key).values(), (own) => nameOf(own, known, this.calibrations));

    const aliases = new Set(groups.flatMap((group) => group.aliases.map(nameKey)));
    const kept = groups.filter(({ name, confidence }) => confidence >= STANDS_ALONE || !aliases.has(nameKey(name)));
    // Washington the place keeps that name to itself, or its mentions would be taken for George Washington's.
    const taken = new Set(kept.map(({ name }) => nameKey(name)));
    return kept
      .map((group) => {
        const isFree = (alias: string): boolean => nameKey(alias) === nameKey(group.name) || !taken.has(nameKey(alias));
        return { ...group, aliases: group.aliases.filter(isFree).slice(0, MAX_ALIASES) };
      })
      .sort((a, b) => b.count - a.count);
  }
}

function emptyTally(type: NameType, key: string): Tally {
  return { type, key, spellings: new Map(), documentIds: new Set(), probability: 0, examples: [] };
}

function mostTelling(examples: Tally["examples"]): Tally["examples"] {
  return examples.sort((a, b) => b.worth - a.worth).slice(0, MAX_EXAMPLES);
}

function isShortTitle(title: string, { type, key }: Tally): boolean {
  const titleKey = nameKey(title);
  if (type !== "PERSON" || isBare(titleKey)) return false;
  return new FullNames([titleKey, key], type, { isInOneText: true }).fullest(titleKey) === key;
}

/** Leaves out those that could be short for several. */
function withFullestKeys(type: NameType, tallies: readonly Tally[], knownKeys: readonly string[]): Tally[] {
  const fullNames = new FullNames([...tallies.map(({ key }) => key), ...knownKeys], type, { isInOneText: false });
  for (const tally of tallies) for (const spelling of usable(tally)) fullNames.state(nameKey(spelling), tally.key);
  return tallies.flatMap((tally) => {
    const key = fullNames.fullest(tally.key);
    return key === null ? [] : { ...tally, key };
  });
}

/** Its spellings, but for a given name alone, which says who is meant only within its own text. */
function usable({ type, key, spellings }: Pick<Tally, "type" | "key" | "spellings">): string[] {
  const givenName = type === "PERSON" && key.includes(" ") ? key.split(" ")[0] : undefined;
  return [...spellings.keys()].filter((spelling) => nameKey(spelling) !== givenName);
}

function nameOf(tallies: readonly Tally[], knownPeople: ReadonlyMap<string, string>, calibrations: Calibration[]): GatheredName {
  const [{ key }] = tallies;
  const type = commonestType(tallies);
  const counts = new Map<string, number>();
  for (const [spelling, count] of tallies.flatMap(({ spellings }) => [...spellings]))
    counts.set(spelling, (counts.get(spelling) ?? 0) + count);
  const countOf = (spelling: string): number => counts.get(spelling) ?? 0;
  const isShouted = (spelling: string): number => Number(/^\P{Ll}*s?$/u.test(spelling));
  const spellings = unique(tallies.flatMap(usable)).sort(
    (a, b) => isShouted(a) - isShouted(b) || countOf(b) - countOf(a) || a.length - b.length,
  );
  const isPartial = (own: string): boolean => type === "PERSON" && (isBare(own) || key.endsWith(` ${own}`));
  const wholeNames = spellings.filter((spelling) => !isPartial(nameKey(spelling)));
  const title = tallies.find((tally) => tally.title)?.title;
  const fullest = spellings.find((spelling) => nameKey(spelling) === key);
  const name = knownPeople.get(key) ?? title ?? wholeNames.at(0) ?? fullest ?? spellings[0];
  const distinct = groupBy([name, ...spellings], foldName);
  const count = sum(counts.values());
  const probability = sum(tallies.map((tally) => (tally.type === type ? tally.probability : 0))) / count;
  return {
    name,
    type,
    aliases: Array.from(distinct.values(), ([first]) => first).slice(1),
    count,
    documentCount: new Set(tallies.flatMap(({ documentIds }) => [...documentIds])).size,
    examples: mostTelling(tallies.flatMap(({ examples }) => examples)).map(({ documentId, span }) => ({
      documentId,
      span,
    })),
    confidence: calibrated(probability, calibrations[Number(count > 1)]),
  };
}
