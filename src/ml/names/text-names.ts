// What the names of one text stand for, by what else that text says.
import { groupBy, memoised, sum } from "../../common/collections.js";
import type { NameType } from "../../common/name-types.js";
import { spanOf, type TextSpan } from "../../common/names.js";
import type { FoundName } from "./decode.js";
import { FullNames, isAcronymOf, isBare, nameKey } from "./short-forms.js";

/** From this probability on, a mention keeps its type whatever the text's others of that name are. */
const SURE = 0.99;

export interface NameInText extends FoundName, TextSpan {
  key: string;
  /** The key of its fullest form in the text. Null if it could be short for several. */
  fullKey: string | null;
}

type Keyed = Omit<NameInText, "fullKey">;

export function resolveNames(text: string, found: readonly FoundName[]): NameInText[] {
  const names = withUsualTypes(
    found.map((name) => ({ ...name, ...spanOf(text, name), key: nameKey(text.slice(name.start, name.end)) })),
  );
  const acronyms = definedAcronyms(text, names);
  const byKey = groupBy(names, ({ key }) => key);
  const recurs = (key: string): boolean => (byKey.get(key)?.length ?? 0) > 1;
  // A text gives somebody's middle name once. If it goes on using both forms, it is telling two people apart.
  const areApart = (short: string, full: string): boolean =>
    !isBare(short) && recurs(short) && recurs(full) && !/(^| ). /.test(full);
  const fullNamesOf = memoised((type: NameType) => {
    const keys = names.flatMap((name) => (name.type === type ? name.key : []));
    return new FullNames(keys, type, { isInOneText: true, areApart });
  });
  return names.map((name) => {
    const { key, type } = acronyms.get(name.key) ?? name;
    return { ...name, type, fullKey: fullNamesOf(type).fullest(key) };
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
