// Which of a graph's entities the names of a text are.
import { unique } from "../../common/collections.js";
import type { Linkable } from "../../common/linkable.js";
import type { NameType } from "../../common/name-types.js";
import { type Stretch, unitsOf } from "../../common/names.js";
import { Linker } from "../linking/linker.js";
import { FullNames, isBare, nameKey } from "./short-forms.js";
import type { NameInText } from "./text-names.js";

const MAX_UNITS = 8;

export interface KnownEntity extends Linkable {
  type?: NameType;
}

export interface LinkedName extends Stretch {
  type: NameType;
  entityId?: number;
}

/** What to look up among the entities: the names found, and the capitalised phrases that the model may have missed. */
export function possibleNames(text: string, names: readonly NameInText[]): string[] {
  const units = unitsOf(text);
  const isCapital = ({ start }: Stretch): boolean => /\p{Lu}/u.test(text[start]);
  const phrases = units.flatMap((first, index) =>
    isCapital(first)
      ? units
          .slice(index, index + MAX_UNITS)
          .flatMap((last) => (isCapital(last) ? text.slice(first.start, last.end) : []))
      : [],
  );
  return unique([...names.map((name) => name.text), ...phrases]);
}

/** In the order of the text. Where the graph has a name that the model missed, or found only in part, the graph's word counts. */
export function linkNames(
  text: string,
  names: readonly NameInText[],
  entities: readonly KnownEntity[],
  language: string,
): LinkedName[] {
  const linker = new Linker(entities, language);
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const links = linker.link(text).map(({ start, end, id }) => ({ start, end, entity: byId.get(id) as KnownEntity }));
  const linkAt = new Map(links.map(({ start, end, entity }) => [`${start} ${end}`, entity]));
  const ownEntities = names.map((name) => {
    const linked = linkAt.get(`${name.start} ${name.end}`);
    const namesakes = linker.named(name.text).map(({ id }) => byId.get(id) as KnownEntity);
    const fitting = namesakes.filter((entity) => couldBe(name, entity));
    return linked && couldBe(name, linked) ? linked : fitting.length === 1 ? fitting[0] : undefined;
  });
  // "Bohr" is whoever the text's "Niels Bohr" is.
  const meaningOf = ({ type, fullKey }: NameInText): string => `${type} ${fullKey}`;
  const meant = new Map(
    names.flatMap((name, index) => (ownEntities[index] ? [[meaningOf(name), ownEntities[index]]] : [])),
  );
  const found = names.map(({ start, end, type }, index) => ({
    start,
    end,
    type,
    entityId: (ownEntities[index] ?? meant.get(meaningOf(names[index])))?.id,
  }));

  const typeAt = new Map(names.map(({ end, type }) => [end, type]));
  const known = links.map(({ start, end, entity }) => ({
    start,
    end,
    type: entity.type ?? typeAt.get(end) ?? "OTHER",
    entityId: entity.id,
  }));
  return longestOf([...found, ...known]);
}

function couldBe({ type, key, fullKey }: NameInText, entity: KnownEntity): boolean {
  if (fullKey === null) return false;
  const keys = entity.names.map(nameKey);
  if (keys[0] === key && key.includes(" ")) return true;
  if (entity.type && [entity.type, type].includes("PERSON") && [entity.type, type].includes("PLACE")) return false;
  if (type !== "PERSON" || !isBare(key) || key === fullKey) return true;
  // The text says whose name it is, and that need not be the one whom the graph calls so.
  const whole = keys.filter((own) => !isBare(own));
  if (whole.length === 0) return fullKey.endsWith(key);
  const fullNames = new FullNames([fullKey, ...whole], type, { isInOneText: true });
  return whole.some((own) => fullNames.fullest(own) === fullNames.fullest(fullKey));
}

/** Of those that overlap, the leftmost and longest, and then the first given. */
function longestOf(names: LinkedName[]): LinkedName[] {
  let end = 0;
  return names
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter((name) => {
      if (name.start < end) return false;
      end = name.end;
      return true;
    });
}
