// What a column of a taxonomy's sheet can hold, and how the `columns` option spells that.
import { TEXT_KINDS, type TextKind } from "../../common/concept-texts.js";
import { SKOS_TERMS } from "./vocabulary.js";

const STRUCTURE_ROLES = [
  ...(["ignored", "id", "parent", "parentLabel", "path", "depth", "level", "levelId"] as const),
  ...(["synonyms", "deprecated", "replacedBy"] as const),
];

/** `label`, or the name of a SKOS property. */
type TextRole = "label" | Exclude<(typeof SKOS_TERMS)[TextKind], "prefLabel">;
export type Role = (typeof STRUCTURE_ROLES)[number] | TextRole;

export type ColumnRole = {
  role: Role;
  /** Of a text, a list of synonyms, or a `level`. */
  language?: string;
  /** From 1, of a `level`, a `levelId`, or a `definition` that is about one level. */
  level?: number;
};

export function textRole(kind: TextKind): Role {
  return kind === "PREFERRED_LABEL" ? "label" : SKOS_TERMS[kind];
}

export const KIND_OF_ROLE = new Map(TEXT_KINDS.map((kind) => [textRole(kind), kind]));
export const ROLES: readonly Role[] = [...STRUCTURE_ROLES, ...KIND_OF_ROLE.keys()];

/** Such as `id`, `label@de` or `level2`. */
export function spellRole({ role, language, level }: ColumnRole): string {
  return `${role}${level ?? ""}${language ? `@${language}` : ""}`;
}

/** The inverse of `spellRole`. Undefined when the text is no role. */
export function parseRole(text: string): ColumnRole | undefined {
  const parts = /^([a-z]+)([1-9]\d{0,2})?(?:@([\w-]+))?$/i.exec(text.trim());
  const role = ROLES.find((known) => known === parts?.[1]);
  if (!parts || !role) return undefined;
  const [level, language] = [parts.at(2), parts.at(3)];
  const needsLevel = role === "level" || role === "levelId";
  if (level ? !needsLevel && role !== "definition" : needsLevel) return undefined;
  return { role, ...(language && { language }), ...(level && { level: Number(level) }) };
}
