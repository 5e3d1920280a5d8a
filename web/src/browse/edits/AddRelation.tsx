import type { ReactNode } from "react";
import { RelateConceptsDocument } from "../../api/generated/graphql";
import { RelationChoice } from "../../properties/RelationChoice";
import { ConceptPicker, excluding, picked } from "../../ui/ConceptPicker";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

export function AddRelation({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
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
      <RelationChoice types={concept.graph.relationTypes} />
      <ConceptPicker
        name="other"
        label="Other concept"
        objection={excluding([concept], "A concept cannot be linked to itself.")}
      />
    </EditDialog>
  );
}
