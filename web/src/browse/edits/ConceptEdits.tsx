// The buttons that start edits, and the dialog that each one opens.
import { createContext, type ReactNode, use } from "react";
import { useAccess } from "../../api/access";
import type { ConceptDetailsFragment } from "../../api/generated/graphql";
import { AddChild, AddRoot } from "./AddConcept";
import { AddMapping } from "./AddMapping";
import { AddRelation } from "./AddRelation";
import { ChangeSlug } from "./ChangeSlug";
import { EditAttributes } from "./EditAttributes";
import { EditTexts } from "./EditTexts";
import { AddParent, type Drop, Move, MoveToTop, RemoveParent } from "./parents";
import { Reinstate } from "./Reinstate";
import { Delete, Deprecate, Merge } from "./retirement";
import { OrderChildren, OrderRoots } from "./sibling-order";
import { useEdit } from "./useEdit";

/** By the label of the button that opens it. */
const DIALOGS = {
  "Edit labels and notes": EditTexts,
  "Add a child": AddChild,
  Merge,
  Deprecate,
  Reinstate,
  Delete,
  Move,
  "Move to the top": MoveToTop,
  "Add a parent": AddParent,
  "Remove a parent": RemoveParent,
  "Order the children": OrderChildren,
  "Order the roots": OrderRoots,
  "Change the slug": ChangeSlug,
  "Edit attributes": EditAttributes,
  "Add a relation": AddRelation,
  "Add a mapping": AddMapping,
};

type EditName = keyof typeof DIALOGS;
interface ConceptRequest {
  name: EditName;
  concept: ConceptDetailsFragment;
  /** Of an edit of texts: the language to start in. */
  language?: string;
  /** Of a move that began as a drag. */
  drop?: Drop;
}
export type EditRequest = ConceptRequest | { name: "Add a root" };

/** Gives any button on the Browse page the means to open a dialog. */
export const StartEdit = createContext<(request: EditRequest) => void>(() => undefined);

export function OpenEdit({ request, onClose }: { request: EditRequest; onClose: () => void }): ReactNode {
  if (request.name === "Add a root") return <AddRoot onClose={onClose} />;
  return <ConceptDialog {...request} onClose={onClose} />;
}

function ConceptDialog({
  name,
  concept,
  language,
  drop,
  onClose,
}: ConceptRequest & { onClose: () => void }): ReactNode {
  const Dialog = DIALOGS[name];
  return <Dialog edit={useEdit(concept, onClose)} language={language} drop={drop} />;
}

function EditButtons({ concept, names }: { concept: ConceptDetailsFragment; names: EditName[] }): ReactNode {
  const start = use(StartEdit);
  return names.map((name) => (
    <button key={name} className={name === "Delete" ? "danger" : undefined} onClick={() => start({ name, concept })}>
      {name}
    </button>
  ));
}

/** For a card that has one edit of its own. */
export function EditButton({ concept, name }: { concept: ConceptDetailsFragment; name: EditName }): ReactNode {
  return useAccess().canEdit && !concept.deprecated && <EditButtons concept={concept} names={[name]} />;
}

/** The edits to what a concept says, and to whether it is in use. */
export function ConceptEdits({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  if (!useAccess().canEdit) return null;
  return (
    <div className="row">
      <EditButtons
        concept={concept}
        names={
          concept.deprecated
            ? ["Reinstate", "Delete"]
            : ["Edit labels and notes", "Add a child", "Merge", "Deprecate", "Delete"]
        }
      />
    </div>
  );
}

/** The edits to where a concept and its children stand. */
export function ParentEdits({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  if (!useAccess().canEdit || concept.deprecated) return null;
  const hasParents = concept.parents.nodes.length > 0;
  const isRoot = concept.parents.nodes.every(({ deprecated }) => deprecated);
  return (
    <div className="row">
      <EditButtons
        concept={concept}
        names={hasParents ? ["Move", "Move to the top", "Add a parent", "Remove a parent"] : ["Move", "Add a parent"]}
      />
      {concept.childCount > 1 && <EditButton concept={concept} name="Order the children" />}
      {isRoot && <EditButton concept={concept} name="Order the roots" />}
    </div>
  );
}
