// How a file names an attribute or a relation: in the header of a column, or at the end of an RDF property.
//   attribute:NAME[:TYPE][:own][:(CHOICE/CHOICE)]    where `own` means that it is not inherited
//   relation:NAME[:INVERSE]
import { unescape } from "node:querystring";
import {
  ATTRIBUTE_TYPES,
  type AttributeDeclaration,
  type AttributeType,
  RELATED,
  type RelationDeclaration,
} from "../../common/concept-properties.js";

/** A comma divides the `columns` option and "@" starts a language. The rest are control characters and lone surrogates. */
const FORBIDDEN_CHARACTER = /[,@\p{Cc}\p{Cs}]/u;

/** A file need not say more than the name, if the graph declares it. */
type PropertyField =
  | { role: "attribute"; name: string; type?: AttributeType; inherited: boolean; choices?: string[] }
  | { role: "relation"; name: string; inverse?: string };

/** A field as one file has it. An attribute has one for each language. */
export type FileField = PropertyField & { language?: string };

export function attributeField({ name, type, inherited }: AttributeDeclaration): string {
  return `attribute:${name}:${type.toLowerCase()}${inherited ? "" : ":own"}`;
}

export function choiceList(choices: readonly string[]): string {
  return `(${choices.map((choice) => choice.replaceAll(/[%/:,@;|"\p{Cc}]/gu, encodeURIComponent)).join("/")})`;
}

export function relationField({ name, inverse }: RelationDeclaration): string {
  return `relation:${name}:${inverse}`;
}

/** Undefined when the text is no such field. `related` is none, since it is among the texts. */
export function parseField(text: string): PropertyField | undefined {
  const [role, name, ...details] = text.split(":").map((part) => part.normalize().trim().replaceAll(/\s+/g, " "));
  if (!name || FORBIDDEN_CHARACTER.test(text)) return undefined;
  if (role.toLowerCase() === "relation") {
    if (details.length > 1 || name.toLowerCase() === RELATED) return undefined;
    return { role: "relation", name, inverse: details.find(Boolean) };
  }
  if (role.toLowerCase() !== "attribute") return undefined;
  const list = /^\(.*\)$/.test(details.at(-1) ?? "") ? details.pop() : undefined;
  const choices = list
    ?.slice(1, -1)
    .split("/")
    .filter((choice) => choice.trim())
    .map((choice) => unescape(choice));
  const said = details.map((detail) => detail.toUpperCase());
  const type = ATTRIBUTE_TYPES.find((known) => said.includes(known));
  if (said.some((detail) => detail !== type && detail !== "OWN")) return undefined;
  return { role: "attribute", name, type, inherited: !said.includes("OWN"), ...(choices && { choices }) };
}
