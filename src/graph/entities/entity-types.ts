// Whether an entity is a person, a place or an organisation. It is kept as an attribute, so people can see and change it.
import type { AttributeValue } from "../../common/concept-properties.js";
import { NAME_TYPES, type NameType } from "../../common/name-types.js";
import type { Entity } from "../../db/database.js";
import { saveAttribute } from "../properties/attributes.js";
import { MAX_DECLARATIONS, readAttributes } from "../properties/declarations.js";
import { valueIn } from "../properties/entity-values.js";
import type { Writer } from "../write.js";

const ATTRIBUTE = "Entity type";
const VALUES: Record<NameType, string> = {
  PERSON: "Person",
  PLACE: "Place",
  ORGANIZATION: "Organization",
  OTHER: "Other",
};

export function typeOfEntity({ attributes }: Pick<Entity, "attributes">): NameType | undefined {
  const value = valueIn(attributes as AttributeValue[] | null, ATTRIBUTE);
  return NAME_TYPES.find((type) => VALUES[type] === value);
}

/** Declares the attribute if need be, and returns a type's values: none if the graph has declared it otherwise. */
export async function obtainTypeAttribute(writer: Writer): Promise<(type: NameType) => AttributeValue[]> {
  const declared = await readAttributes(writer, "ENTITY");
  let attribute = declared.find(({ name }) => name === ATTRIBUTE);
  if (!attribute && declared.length < MAX_DECLARATIONS) {
    const choices = Object.values(VALUES);
    attribute = await saveAttribute(writer, {
      holder: "ENTITY",
      name: ATTRIBUTE,
      type: "CHOICE",
      choices,
      inherited: false,
    });
  }
  return (type) =>
    attribute?.type === "TEXT" || attribute?.choices.includes(VALUES[type])
      ? [{ name: ATTRIBUTE, value: VALUES[type] }]
      : [];
}
