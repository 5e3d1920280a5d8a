// What a concept holds beside its texts. Types rather than interfaces, so that they count as JSON.
import type { ConceptText } from "./concept-texts.js";

export const ATTRIBUTE_TYPES = ["TEXT", "NUMBER", "BOOLEAN", "URL", "CHOICE", "DATE"] as const;
export type AttributeType = (typeof ATTRIBUTE_TYPES)[number];

/** What has the values of an attribute. Each has attributes of its own. */
export type AttributeHolder = "CONCEPT" | "ENTITY" | "DOCUMENT";

/** The attributes that a document can be given before they are declared. */
export const DOCUMENT_ATTRIBUTES = new Map<string, AttributeType>([
  ["author", "TEXT"],
  ["url", "URL"],
  ["date", "DATE"],
]);

/** What a relation type links. Each has types of its own. */
export type RelationHolder = "CONCEPT" | "ENTITY";

export type AttributeDeclaration = { name: string; type: AttributeType; choices: string[]; inherited: boolean };
export type RelationDeclaration = { name: string; inverse: string };

/** Only a value of the type `TEXT` has a language. */
export type AttributeValue = { name: string; value: string; language?: string };

/** One end of a link. `key` is that of the other concept. */
export type Relation = { name: string; key: string };

/** The ways in which concepts and entities are linked. */
export type LinkKind = "PARENT" | "CONCEPT_RELATION" | "MEMBERSHIP" | "ENTITY_RELATION";

/** The relation that every graph has. It is stored among the texts, as SKOS files and the API have it. */
export const RELATED = "related";

export interface Linked {
  texts: ConceptText[];
  relations: Relation[] | null;
}

/** `related` and the declared relations alike. */
export function relationsOf({ texts, relations }: Linked): Relation[] {
  const related = texts.filter(({ kind }) => kind === "RELATED").map(({ value }) => ({ name: RELATED, key: value }));
  return [...related, ...(relations ?? [])];
}

export function hasRelation(concept: Linked, { name, key }: Relation): boolean {
  if (name === RELATED) return concept.texts.some(({ kind, value }) => kind === "RELATED" && value === key);
  return concept.relations?.some((own) => own.name === name && own.key === key) ?? false;
}

export function withRelation<T extends Linked>(concept: T, relation: Relation): T {
  if (hasRelation(concept, relation)) return concept;
  if (relation.name !== RELATED) return { ...concept, relations: [...(concept.relations ?? []), relation] };
  return { ...concept, texts: [...concept.texts, { kind: "RELATED", value: relation.key }] };
}

export function withoutRelation<T extends Linked>(concept: T, { name, key }: Relation): T {
  if (!hasRelation(concept, { name, key })) return concept;
  if (name === RELATED)
    return { ...concept, texts: concept.texts.filter(({ kind, value }) => kind !== "RELATED" || value !== key) };
  return { ...concept, relations: concept.relations?.filter((own) => own.name !== name || own.key !== key) ?? null };
}

/** By each name that a link can have: what it is called from its other end. */
export function inversesOf(
  types: readonly RelationDeclaration[],
  holder: RelationHolder = "CONCEPT",
): Map<string, string> {
  const inverses = new Map<string, string>(holder === "CONCEPT" ? [[RELATED, RELATED]] : []);
  for (const { name, inverse } of types) inverses.set(name, inverse).set(inverse, name);
  return inverses;
}
