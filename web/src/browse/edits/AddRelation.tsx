import type { ReactNode } from "react";
import { RelateConceptsDocument } from "../../api/generated/graphql";
import { ConceptPicker, excluding, picked } from "../../ui/ConceptPicker";
import { Field } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

export function AddRelation({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  // A link can be made from either of its ends.
  const types = new Set(concept.graph.relationTypes.flatMap(({ name, inverse }) => [name, inverse]));
  return (
    <EditDialog
      edit={edit}
      title={`Link “${concept.label}” to another concept`}
      verb="Add"
      submit={(base, field) =>
        commitUndoable(RelateConceptsDocument, {
          input: { ...base, type: field("type"), otherId: picked(field("other")) },
        })
      }
    >
      <Field label="Relation">
        <select name="type">
          {[...types].map((type) => (
            <option key={type} value={type}>
              {type}
            </option>
          ))}
        </select>
      </Field>
      <ConceptPicker
        name="other"
        label="Other concept"
        objection={excluding([concept], "A concept cannot be linked to itself.")}
      />
    </EditDialog>
  );
}
