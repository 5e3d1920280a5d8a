// What a column of a taxonomy's sheet can hold, and how the `columns` option spells that.
import { TEXT_KINDS, type TextKind } from "../../common/concept-texts.js";
import { parseField } from "./property-fields.js";
import { SKOS_TERMS } from "./vocabulary.js";

const STRUCTURE_ROLES = [
  "ignored",
  "id",
  "parent",
  "parentLabel",
  "path",
  "depth",
  "level",
  "levelId",
  "synonyms",
  "deprecated",
  "replacedBy",
  "attribute",
  "relation",
  "slug",
  "position",
] as const;

/** The two parts of `attribute:colour@de`. */
const FIELD_AND_LANGUAGE = /^([^@]*)(?:@([\w-]+))?$/;
/** The three parts of `level2@de`. */
const ROLE_LEVEL_AND_LANGUAGE = /^([a-z]+)([1-9]\d{0,2})?(?:@([\w-]+))?$/i;

/** `label`, or the name of a SKOS property. */
type TextRole = "label" | Exclude<(typeof SKOS_TERMS)[TextKind], "prefLabel">;
export type Role = (typeof STRUCTURE_ROLES)[number] | TextRole;

export type ColumnRole = {
  role: Role;
  /** Of a text, a list of synonyms, or a `level`. */
  language?: string;
  /** From 1, of a `level`, a `levelId`, or a `definition` that is about one level. */
  level?: number;
  /** Of an `attribute` or a `relation`: its name, and whatever else follows the role, as in `weight:number`. */
  field?: string;
};

export function textRole(kind: TextKind): Role {
  return kind === "PREFERRED_LABEL" ? "label" : SKOS_TERMS[kind];
}

export const KIND_OF_ROLE = new Map(TEXT_KINDS.map((kind) => [textRole(kind), kind]));
export const ROLES: readonly Role[] = [...STRUCTURE_ROLES, ...KIND_OF_ROLE.keys()];

/** A `ColumnRole`, or what the API makes of one. */
type RoleParts = { role: string; language?: string | null; level?: number | null; field?: string | null };

/** Such as `id`, `label@de`, `level2` or `attribute:weight`. */
export function spellRole({ role, language, level, field }: RoleParts): string {
  return `${role}${level ?? ""}${field ? `:${field}` : ""}${language ? `@${language}` : ""}`;
}

/** The role of a header that spells one out. A plain "slug" or "position" may mean something else in a user's sheet. */
export function spelledOutRole(header: string): ColumnRole | undefined {
  const own = /^taxograft:(slug|position)$/i.exec(header.trim());
  if (own) return parseRole(own[1].toLowerCase());
  if (/^relation\s*:\s*related$/i.test(header.trim())) return { role: "related" };
  const parts = FIELD_AND_LANGUAGE.exec(header.trim());
  if (!parts) return undefined;
  const [, spelling, language] = parts;
  const role = parseField(spelling)?.role;
  if (!role) return undefined;
  return { role, field: spelling.slice(spelling.indexOf(":") + 1), ...(language && { language }) };
}

/** The inverse of `spellRole`. Undefined when the text is no role. */
export function parseRole(text: string): ColumnRole | undefined {
  if (/^\s*(attribute|relation)/i.test(text)) return spelledOutRole(text);
  const parts = ROLE_LEVEL_AND_LANGUAGE.exec(text.trim());
  const role = ROLES.find((known) => known === parts?.[1]);
  if (!parts || !role) return undefined;
  const level = parts.at(2);
  const language = parts.at(3);
  const needsLevel = role === "level" || role === "levelId";
  const mayHaveLevel = needsLevel || role === "definition";
  if (level ? !mayHaveLevel : needsLevel) return undefined;
  return { role, ...(language && { language }), ...(level && { level: Number(level) }) };
}
