import {
  assertObjectType,
  type DocumentNode,
  lexicographicSortSchema,
  TypeInfo,
  visit,
  visitWithTypeInfo,
} from "graphql";
import { schema } from "./executable-schema.js";

/** The fields of a concept that its outline (`id`, `graphId`, `key`, `label`) is enough for. */
const FROM_OUTLINE = new Set([
  "__typename",
  "id",
  "key",
  "childCount",
  "children",
  "parents",
  "ancestors",
  "descendants",
]);

/** A copy of the schema for those documents. There, a label is a plain property, and costs no call of a resolver. */
export const outlineSchema = lexicographicSortSchema(schema);
assertObjectType(outlineSchema.getType("Concept")).getFields().label.resolve = undefined;

const known = new WeakMap<DocumentNode, boolean>();

/** Whether a valid document asks for no more of any concept than a tree shows. */
export function needsOnlyOutlines(document: DocumentNode): boolean {
  let suffices = known.get(document);
  if (suffices !== undefined) return suffices;
  suffices = true;
  const types = new TypeInfo(schema);
  visit(
    document,
    visitWithTypeInfo(types, {
      Field({ name: { value: name }, arguments: given = [] }) {
        if (types.getParentType()?.name !== "Concept") return;
        suffices &&= FROM_OUTLINE.has(name) || (name === "label" && given.length === 0);
      },
    }),
  );
  known.set(document, suffices);
  return suffices;
}
