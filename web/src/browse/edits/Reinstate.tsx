import { type ReactNode, useState } from "react";
import { ReinstateConceptDocument } from "../../api/generated/graphql";
import { ConceptPicker, picked } from "../../ui/ConceptPicker";
import { commitUndoable } from "../../ui/UndoNotice";
import { namesOf } from "../../ui/concepts";
import { EditDialog } from "./EditDialog";
import { cycleObjection } from "./parents";
import type { Edit } from "./useEdit";

/** Says where the concept will stand. One with no parent in use becomes a root only if that is chosen. */
export function Reinstate({ edit }: { edit: Edit }): ReactNode {
  const { label, parents } = edit.concept;
  const inUse = parents.nodes.filter(({ deprecated }) => !deprecated);
  const [isRoot, setRoot] = useState(false);
  return (
    <EditDialog
      edit={edit}
      title={`Reinstate “${label}”`}
      verb="Reinstate"
      submit={(base, field) => {
        // Naming a parent that it has makes the server refuse, if that one has just gone out of use.
        const parentId = inUse.at(0)?.id ?? (isRoot ? null : picked(field("parent")));
        return commitUndoable(ReinstateConceptDocument, { input: { ...base, parentId } });
      }}
    >
      {inUse.length > 0 ? (
        <p>It will stand under {namesOf(inUse)} again.</p>
      ) : (
        <>
          <p>
            {parents.nodes.length > 0 ? `It was under ${namesOf(parents.nodes)}, now deprecated.` : "It has no parent."}{" "}
            Say where it will stand.
          </p>
          {!isRoot && <ConceptPicker name="parent" label="New parent" objection={cycleObjection([edit.concept])} />}
          <label className="check">
            <input type="checkbox" checked={isRoot} onChange={({ target }) => setRoot(target.checked)} />
            Make it a root
          </label>
        </>
      )}
    </EditDialog>
  );
}
