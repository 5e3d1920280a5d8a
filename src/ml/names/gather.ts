// Gathers the names of many documents, so that each person, place and organisation comes once.
import { groupBy, memoised, sum, unique } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { foldName, type TextSpan } from "../../common/names.js";
import { onOneLine } from "../../common/text.js";
import { wordSet } from "../language/wording.js";
import { type Calibration, calibrated } from "../probability/calibration.js";
import { namingAt, worthOf } from "./describe.js";
import { FullNames, isBare, isLikeFullName, nameKey } from "./short-forms.js";
import { commonestType, type NameInText } from "./text-names.js";

const MAX_EXAMPLES = 3;
const MAX_ALIASES = 10;
/** Below this confidence, a name that is also a short form of another is taken for a mistyped mention of that. */
const STANDS_ALONE = 0.5;

/** A text says "the Board" for something that it has named, or takes for known. */
const INSTITUTIONS =
  wordSet(`academy agency army assembly association bank board cabinet church city club college commission committee
  company corporation council county court department federation foundation government group hospital house institute island kingdom
  league ministry museum navy office organisation organization parliament party republic school secretariat society state union university`);

/** For a name that stands once, and for one that recurs. scripts/calibrate-names.js prints them. */
const CALIBRATIONS: Calibration[] = [
  { slope: 0.54, offset: -1 },
  { slope: 0.73, offset: 0 },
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
      if (fullKey === null || type === "OTHER" || fullKey.length < 2 || !/[\p{Lu}\p{Lo}]/u.test(text)) continue;
      if (type !== "PERSON" && INSTITUTIONS.has(fullKey.replace(/s$/, ""))) continue;
      const tally = this.#tally(type, fullKey);
      const spelling = onOneLine(text);
      tally.spellings.set(spelling, (tally.spellings.get(spelling) ?? 0) + 1);
      tally.probability += probability;
      const worth = worthOf(namingAt(document.text, { start, end }));
      tally.examples = mostTelling([...tally.examples, { documentId: document.id, span: { start, end, text }, worth }]);
      // The article on Niels Bohr may call him only "Niels Henrik David Bohr" and "Bohr".
      if (!tally.documentIds.has(document.id) && isTitled(title, tally)) {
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
    const bearers = groupBy(
      joined.flatMap((tally) => usable(tally).map((spelling) => [nameKey(spelling), tally.key])),
      ([own]) => own,
    );
    const isShared = memoised((key: string) => unique(bearers.get(key)?.map(([, bearer]) => bearer) ?? []).length > 1);
    const groups = Array.from(
      groupBy(joined, ({ key }) => key),
      ([key, own]) => {
        const spellings = spellingsOf(own);
        const name = known.get(key) ?? chooseName(own, spellings, isShared);
        return {
          name,
          aliases: Array.from(groupBy([name, ...spellings], foldName).values(), ([first]) => first).slice(1),
          ...evidenceOf(own, this.calibrations),
        };
      },
    );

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

function isTitled(title: string, { type, key }: Tally): boolean {
  if (type !== "PERSON" || !isLikeFullName(title)) return false;
  return new FullNames([key], type, { isInOneText: true }).fullest(nameKey(title)) === key;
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

/** The commonest first, but acronyms and headlines last. */
function spellingsOf(tallies: readonly Tally[]): string[] {
  const counts = new Map<string, number>();
  for (const [spelling, count] of tallies.flatMap(({ spellings }) => [...spellings]))
    counts.set(spelling, (counts.get(spelling) ?? 0) + count);
  const countOf = (spelling: string): number => counts.get(spelling) ?? 0;
  const isShouted = (spelling: string): number => Number(/^\P{Ll}*s?$/u.test(spelling));
  return unique(tallies.flatMap(usable)).sort(
    (a, b) => isShouted(a) - isShouted(b) || countOf(b) - countOf(a) || a.length - b.length,
  );
}

/** A title, or else the commonest spelling, of those that are nobody else's. The fullest always is. */
function chooseName(
  tallies: readonly Tally[],
  spellings: readonly string[],
  isShared: (key: string) => boolean,
): string {
  const [{ key, type }] = tallies;
  const tellsApart = (spelling: string): boolean => {
    const own = nameKey(spelling);
    const isSurname = type === "PERSON" && (isBare(own) || !spelling.includes(" "));
    return own === key || !(isShared(own) || isSurname);
  };
  const titles = tallies.flatMap(({ title }) => title ?? []);
  return [...titles, ...spellings].find(tellsApart) ?? spellings[0];
}

function evidenceOf(tallies: readonly Tally[], calibrations: Calibration[]): Omit<GatheredName, "name" | "aliases"> {
  const type = commonestType(tallies);
  const count = sum(tallies.flatMap(({ spellings }) => [...spellings.values()]));
  const probability = sum(tallies.map((tally) => (tally.type === type ? tally.probability : 0))) / count;
  const examples = mostTelling(tallies.flatMap((tally) => tally.examples));
  return {
    type,
    count,
    documentCount: new Set(tallies.flatMap(({ documentIds }) => [...documentIds])).size,
    examples: examples.map(({ documentId, span }) => ({ documentId, span })),
    confidence: calibrated(probability, calibrations[Number(count > 1)]),
  };
}
