// Whether an entity is a person, a place or an organisation. It is kept as its category, which is evidence for filing it.
import { NAME_TYPES, type NameType } from "../../common/name-types.js";
import type { Entity } from "../../db/database.js";

export const CATEGORY_OF_TYPE: Partial<Record<NameType, string>> = {
  PERSON: "Person",
  PLACE: "Place",
  ORGANIZATION: "Organization",
};

export function typeOfEntity({ category }: Pick<Entity, "category">): NameType | undefined {
  return NAME_TYPES.find((type) => CATEGORY_OF_TYPE[type] === category);
}
