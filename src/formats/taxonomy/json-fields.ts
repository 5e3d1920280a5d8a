// Which field of a JSON object holds what.
import { memoised } from "../../common/collections.js";
import { headerKey } from "../sheet.js";
import { isLanguageMap, isObject, isScalar, isWrappedText, type JsonObject } from "./json-values.js";
import type { ReadingOptions } from "./options.js";
import { NAME } from "./sheet-headers.js";

// Parts of the patterns below: the words for a concept, and for its id.
const THING = "((sub)?(category|cat|concept|term|node|class|topic|item))";
const ID = "(id|code|key|uri|iri)";

/** By role: the names that it goes by, best first, as `headerKey` spells them. */
const NAMES = {
  parents: [`(parent|broader)s?${THING}?${ID}s?`, "pid", `(parent|broader)s?(${THING}|name|label)?`, "isa|subclassof"],
  children: [
    `(child|children|childs|kids|narrower)(${THING}|categories|classes)?s?(${ID}|name)?s?(list|data)?`,
    `sub(s|categories|classes|(category|cat|topic|group|term|item|type|genre|node|section)s?)?(${ID}s|list)?`,
  ],
  id: ["id", `${THING}${ID}`, "identifier", "uri|iri", "code", "key", "uid|uuid|mid", "slug"],
  label: [
    "label",
    "name",
    "preflabel|preferredlabel",
    `${THING}?(display)?(name|label|title)`,
    "title",
    "text",
    "child",
    "labels|names",
    THING,
    "(?!parent|full|file).+(name|label|title)",
    "(name|label|title)en(us|gb)?",
    NAME,
  ],
  path: ["(full)?(path|breadcrumbs?)", "fullname"],
  definition: ["definition", "description|desc"],
  synonyms: ["synonyms?|altlabels?|alternativelabels|alias(es)?"],
  deprecated: ["(is)?(deprecated|obsolete)"],
};
type FieldRole = keyof typeof NAMES;
const ROLES = Object.keys(NAMES) as FieldRole[];
const PATTERNS = ROLES.map((role) => ({ role, patterns: NAMES[role].map((name) => new RegExp(`^(${name})$`)) }));

/** By role: the field that has it. */
export type FieldNames = Partial<Record<FieldRole, string>>;

const isText = (value: unknown): boolean =>
  isScalar(value) || isLanguageMap(value) || isWrappedText([value].flat().at(0));

/** The kinds of value that a role can have. A category called "Title" has children for its value, so it is no label. */
const FITS: Partial<Record<FieldRole, (value: unknown) => boolean>> = {
  id: isScalar,
  label: isText,
  definition: isText,
  path: (value) => typeof value === "string" || (Array.isArray(value) && value.every(isScalar)),
  children: (value) => value === null || Array.isArray(value) || isObject(value),
  deprecated: (value) => !isObject(value) && /^(true|false|yes|no)$/i.test(String(value)),
};

/** Returns a function that gives the roles of an object's fields. */
export function fieldFinder(options: ReadingOptions): (object: JsonObject) => FieldNames {
  const chosen: FieldNames = {
    id: options.idColumn,
    label: options.labelColumn,
    parents: options.parentColumn,
    definition: options.definitionColumn,
    path: options.pathColumn,
  };
  /** The roles that a field's name could mean. Of several fields with one role, the lowest rank gets it. */
  const claimsOf = memoised((field: string): { role: FieldRole; rank: number }[] => {
    const key = headerKey(field);
    const role = ROLES.find((known) => chosen[known] !== undefined && headerKey(chosen[known]) === key);
    if (role) return [{ role, rank: 0 }];
    return PATTERNS.map(({ role, patterns }) => ({ role, rank: patterns.findIndex((name) => name.test(key)) })).filter(
      ({ role, rank }) => rank >= 0 && chosen[role] === undefined,
    );
  });
  return (object) => {
    const names: FieldNames = {};
    const ranks: Partial<Record<FieldRole, number>> = {};
    for (const [field, value] of Object.entries(object)) {
      const claim = claimsOf(field).find(({ role }) => FITS[role]?.(value) ?? true);
      if (!claim || claim.rank >= (ranks[claim.role] ?? Infinity)) continue;
      names[claim.role] = field;
      ranks[claim.role] = claim.rank;
    }
    return names;
  };
}
