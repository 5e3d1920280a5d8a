// The buttons that start edits, and the dialog that each one opens.
import { createContext, type ReactNode, use } from "react";
import { useAccess } from "../../api/access";
import { commit, useAction } from "../../api/actions";
import { type ConceptDetailsFragment, ReinstateConceptDocument } from "../../api/generated/graphql";
import { ActionButton } from "../../ui/ActionButton";
import { rescueFocus } from "../../ui/focus";
import { Failure } from "../../ui/states";
import { AddChild, AddRoot } from "./AddConcept";
import { EditTexts } from "./EditTexts";
import { AddParent, Move, MoveToTop, RemoveParent } from "./parents";
import { Delete, Deprecate, Merge } from "./retirement";
import { useEdit } from "./useEdit";

const EDITS = {
  "Edit labels and notes": EditTexts,
  "Add a child": AddChild,
  Merge,
  Deprecate,
  Delete,
  Move,
  "Move to the top": MoveToTop,
  "Add a parent": AddParent,
  "Remove a parent": RemoveParent,
};

type EditName = keyof typeof EDITS;
interface ConceptRequest {
  name: EditName;
  concept: ConceptDetailsFragment;
}
export type EditRequest = ConceptRequest | { name: "Add a root" };

export const StartEdit = createContext<(request: EditRequest) => void>(() => undefined);

export function OpenEdit({ request, onClose }: { request: EditRequest; onClose: () => void }): ReactNode {
  if (request.name === "Add a root") return <AddRoot onClose={onClose} />;
  return <ConceptDialog {...request} onClose={onClose} />;
}

function ConceptDialog({ name, concept, onClose }: ConceptRequest & { onClose: () => void }): ReactNode {
  const Dialog = EDITS[name];
  return <Dialog edit={useEdit(concept, onClose)} />;
}

function EditButtons({ concept, names }: { concept: ConceptDetailsFragment; names: EditName[] }): ReactNode {
  const start = use(StartEdit);
  return names.map((name) => (
    <button key={name} className={name === "Delete" ? "danger" : undefined} onClick={() => start({ name, concept })}>
      {name}
    </button>
  ));
}

/** The edits to what a concept says, and to whether it is in use. */
export function ConceptEdits({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { run, busy, error, retry } = useAction();
  if (!useAccess().canEdit) return null;
  const reinstate = (): Promise<void> =>
    commit(ReinstateConceptDocument, { input: { conceptId: concept.id } }).then(() => {
      // By then the button has gone.
      requestAnimationFrame(rescueFocus);
    });
  return (
    <>
      <div className="row">
        {concept.deprecated && (
          <ActionButton inactive={busy} onClick={() => run(reinstate)}>
            Reinstate
          </ActionButton>
        )}
        <EditButtons
          concept={concept}
          names={
            concept.deprecated ? ["Delete"] : ["Edit labels and notes", "Add a child", "Merge", "Deprecate", "Delete"]
          }
        />
      </div>
      <Failure error={error} retry={retry} />
    </>
  );
}

/** The edits to where a concept stands. */
export function ParentEdits({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  if (!useAccess().canEdit || concept.deprecated) return null;
  const hasParents = concept.parents.nodes.length > 0;
  return (
    <div className="row">
      <EditButtons
        concept={concept}
        names={hasParents ? ["Move", "Move to the top", "Add a parent", "Remove a parent"] : ["Move", "Add a parent"]}
      />
    </div>
  );
}
