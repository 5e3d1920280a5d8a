// What the names of one text stand for, by what else that text says.
import { groupBy, memoised, sum, unique } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { spanOf, type TextSpan } from "../../common/names.js";
import type { FoundName } from "./decode.js";
import { FullNames, initialsOf, isAcronymOf, isBare, isLikeAcronym, isLikeFullName, nameKey } from "./short-forms.js";

/** From this probability on, a mention keeps its type whatever the text's others of that name are. */
const SURE = 0.99;
/** The longest stretch between two names that is looked at. */
const NEAR = 150;

export interface NameInText extends FoundName, TextSpan {
  key: string;
  /** The key of its fullest form in the text. Null if it could be short for several. */
  fullKey: string | null;
}

type Keyed = Omit<NameInText, "fullKey">;

/** If the title is a person's name, a surname alone is theirs, whoever else in the text has it. */
export function resolveNames(text: string, found: readonly FoundName[], title = ""): NameInText[] {
  const names = withUsualTypes(
    withWholeTitle(text, withDoubleNames(text, found), title).map((name) => ({
      ...name,
      ...spanOf(text, name),
      key: nameKey(text.slice(name.start, name.end)),
    })),
  );
  const acronyms = new Map([...matchingAcronyms(names), ...definedAcronyms(text, names)]);
  const byKey = groupBy(names, ({ key }) => key);
  const titleKey = nameKey(title);
  const areApart = (short: string, full: string): boolean =>
    !isBare(short) && !/(^| ). /.test(full) && areTwoPeople(text, byKey.get(short) ?? [], byKey.get(full) ?? []);
  const fullNamesOf = memoised((type: NameType) => {
    const keys = names.flatMap((name) => (name.type === type ? name.key : []));
    const fullNames = new FullNames(keys, type, { isInOneText: true, areApart });
    // A key has no hyphens, so only the spelling shows that "Day-Lewis" is one surname.
    for (const [key, [name]] of type === "PERSON" ? byKey : []) {
      const surname = lastWordOf(name.text);
      if (name.type === type && surname.includes("-")) fullNames.state(nameKey(surname), key);
    }
    return fullNames;
  });
  const subject = isLikeFullName(title) ? fullNamesOf("PERSON").fullest(titleKey) : null;
  const isAboutPerson = names.some(({ key, type }) => type === "PERSON" && key === subject);
  return names.map((name) => {
    const { key, type } = acronyms.get(name.key) ?? name;
    const fullKey = fullNamesOf(type).fullest(key);
    const isSubject = fullKey === null && isAboutPerson && ` ${titleKey}`.endsWith(` ${key}`);
    return { ...name, type, fullKey: isSubject ? subject : fullKey };
  });
}

/** A text gives somebody's middle name once. If it goes on using both forms, or has both in one clause, they are two. */
function areTwoPeople(text: string, short: readonly Keyed[], full: readonly Keyed[]): boolean {
  if (short.length > 1 && full.length > 1) return true;
  const gaps = short.flatMap((one) =>
    full.map((other) => [Math.min(one.end, other.end), Math.max(one.start, other.start)]),
  );
  return gaps.some(
    ([from, to]) => to - from < NEAR && !/[.!?(\n]|\b(born|known|called|named?)\b/.test(text.slice(from, to)),
  );
}

const lastWordOf = (name: string): string => name.split(/\s/).at(-1) ?? name;

/** Alone, "Day-Lewis" reads as two names, as "Bohr-Einstein" does. The text's "Daniel Day-Lewis" shows it to be one. */
function withDoubleNames(text: string, found: readonly FoundName[]): FoundName[] {
  const lastWords = new Set(found.map(({ start, end }) => lastWordOf(text.slice(start, end))));
  const joined: FoundName[] = [];
  for (const name of found) {
    const before = joined.at(-1);
    if (before && before.end === name.start - 1 && lastWords.has(text.slice(before.start, name.end)))
      joined[joined.length - 1] = { ...before, end: name.end };
    else joined.push(name);
  }
  return joined;
}

/** The model may cut a rare name such as "Isambard Kingdom Brunel" into pieces, which the title shows to be one. */
function withWholeTitle(text: string, found: readonly FoundName[], title: string): readonly FoundName[] {
  if (!isLikeFullName(title)) return found;
  const endingAt = new Map(found.map((name) => [name.end, name]));
  let end = 0;
  return found.flatMap((name) => {
    if (name.start < end) return [];
    const last = text.startsWith(title, name.start) ? (endingAt.get(name.start + title.length) ?? name) : name;
    end = last.end;
    return { ...last, start: name.start };
  });
}

/** A text mostly means one thing by a name, so a mention in doubt takes the type of the others. */
function withUsualTypes(names: readonly Keyed[]): Keyed[] {
  const byKey = groupBy(names, ({ key }) => key);
  const usualType = memoised((key: string) => commonestType(byKey.get(key) ?? []));
  return names.map((name) => (name.probability >= SURE ? name : { ...name, type: usualType(name.key) }));
}

export function commonestType(names: readonly Pick<FoundName, "type" | "probability">[]): NameType {
  const weights = Array.from(
    groupBy(names, ({ type }) => type),
    ([type, own]) => ({ type, weight: sum(own.map(({ probability }) => probability)) }),
  );
  return weights.sort((a, b) => b.weight - a.weight)[0].type;
}

/** "UN" is the text's "United Nations", if no other of its names has that type and those initials. */
function matchingAcronyms(names: readonly Keyed[]): [string, Keyed][] {
  const spelt = names.filter(({ type, key }) => type !== "PERSON" && key.includes(" "));
  const byInitials = groupBy(spelt, ({ type, text }) => `${type} ${initialsOf(text)}`);
  const meaningOf = memoised((initials: string) => {
    const meant = byInitials.get(initials) ?? [];
    return unique(meant.map(({ key }) => key)).length === 1 ? meant[0] : null;
  });
  return names.flatMap(({ type, key, text }) => {
    const meaning = isLikeAcronym(text) && meaningOf(`${type} ${key}`);
    return meaning ? [[key, meaning]] : [];
  });
}

/** By each acronym's key, the name that it stands for: "World Health Organization (WHO)", or the other way round. */
function definedAcronyms(text: string, names: readonly Keyed[]): Map<string, Keyed> {
  const acronyms = new Map<string, Keyed>();
  for (const [index, inside] of names.entries()) {
    const before = names.at(index - 1);
    if (index === 0 || !before || !/^["”]?\s?\((the )?["“]?$/.test(text.slice(before.end, inside.start))) continue;
    if (!/^["”]?[),;]/.test(text.slice(inside.end, inside.end + 2))) continue;
    const [short, full] = inside.text.length < before.text.length ? [inside, before] : [before, inside];
    // "Department of Energy (USA)" only says where it is.
    const type = short.type === full.type ? full.type : "OTHER";
    if (isAcronymOf(short.text, full.text, type)) acronyms.set(short.key, full);
  }
  return acronyms;
}
