import type { ReactNode } from "react";
import type { DeclaredRelationFragment } from "../api/generated/graphql";
import { Field } from "../ui/forms";

/** The form field `type`. It has both names of each type, since a link can be made from either of its ends. */
export function RelationChoice({ types }: { types: DeclaredRelationFragment[] }): ReactNode {
  const names = new Set(types.flatMap(({ name, inverse }) => [name, inverse]));
  return (
    <Field label="Relation">
      <select name="type">
        {[...names].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}
