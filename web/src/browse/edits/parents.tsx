// The dialogs that change where a concept stands.
import type { ReactNode } from "react";
import {
  AddEdgeDocument,
  type ConceptDetailsFragment,
  MoveConceptDocument,
  type NamedFragment,
  RemoveEdgeDocument,
} from "../../api/generated/graphql";
import { ConceptPicker, type Objection, picked } from "../../ui/ConceptPicker";
import { nameOf, namesOf } from "../../ui/concepts";
import { type Option, RadioGroup } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

/** A path through a concept would close a cycle. The server also checks the paths that a picker does not see. */
export function cycleObjection(moved: NamedFragment[]): Objection {
  return (parent, path) => {
    if (moved.some(({ id }) => id === parent.id)) return "A concept cannot be its own parent.";
    const above = moved.find(({ id }) => path.some((step) => step.id === id));
    return above && `It is below “${nameOf(above)}”, so it cannot be its parent.`;
  };
}

/** `needless` are the present parents that it would change nothing to choose. */
function parentObjection(concept: NamedFragment, needless: NamedFragment[]): Objection {
  return (parent, path) =>
    needless.some(({ id }) => id === parent.id)
      ? `It is a parent of “${concept.label}” already.`
      : cycleObjection([concept])(parent, path);
}

function parentOptions({ parents }: ConceptDetailsFragment): Option[] {
  return parents.nodes.map((parent) => ({
    value: parent.id,
    label: parent.deprecated ? `${nameOf(parent)} (deprecated)` : nameOf(parent),
  }));
}

/** Where a row of the tree was dragged to, and from. */
export interface Drop {
  parentPath: NamedFragment[];
  fromParentId: string;
}

export function Move({ edit, drop }: { edit: Edit; drop?: Drop }): ReactNode {
  const { concept } = edit;
  const parents = parentOptions(concept);
  return (
    <EditDialog
      edit={edit}
      title={`Move “${concept.label}”`}
      verb="Move"
      submit={(base, field) =>
        commitUndoable(MoveConceptDocument, {
          input: { ...base, parentId: picked(field("parent")), fromParentId: field("from") || null },
        })
      }
    >
      <ConceptPicker
        name="parent"
        label="New parent"
        offered={drop && [drop.parentPath]}
        objection={parentObjection(concept, parents.length === 1 ? concept.parents.nodes : [])}
      />
      {parents.length > 1 && (
        <RadioGroup
          name="from"
          label="Instead of"
          initial={drop?.fromParentId || undefined}
          options={[...parents, { value: "", label: "All of its parents" }]}
        />
      )}
    </EditDialog>
  );
}

export function MoveToTop({ edit }: { edit: Edit }): ReactNode {
  const { label, parents } = edit.concept;
  return (
    <EditDialog
      edit={edit}
      title={`Move “${label}” to the top`}
      verb="Move to the top"
      submit={(base) => commitUndoable(MoveConceptDocument, { input: base })}
    >
      <p>
        {parents.nodes.length > 0
          ? `It leaves ${namesOf(parents.nodes)} and becomes a root, with all that is below it.`
          : "It is a root already."}
      </p>
    </EditDialog>
  );
}

export function AddParent({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  return (
    <EditDialog
      edit={edit}
      title={`Add a parent to “${concept.label}”`}
      verb="Add"
      submit={(_, field) =>
        commitUndoable(AddEdgeDocument, { input: { childId: concept.id, parentId: picked(field("parent")) } })
      }
    >
      {concept.parents.nodes.length > 0 && (
        <p className="muted">It stays under {namesOf(concept.parents.nodes)} too.</p>
      )}
      <ConceptPicker name="parent" label="New parent" objection={parentObjection(concept, concept.parents.nodes)} />
    </EditDialog>
  );
}

export function RemoveParent({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  const parents = parentOptions(concept);
  const onlyParentId = parents.length === 1 ? parents[0].value : undefined;
  return (
    <EditDialog
      edit={edit}
      title={`Remove a parent of “${concept.label}”`}
      verb="Remove"
      disabled={parents.length === 0}
      submit={(_, field) =>
        commitUndoable(RemoveEdgeDocument, { input: { childId: concept.id, parentId: field("parent") } })
      }
    >
      <RadioGroup name="parent" label="Take it out of" options={parents} initial={onlyParentId} />
      {onlyParentId && <p className="muted">That is its only parent, so it becomes a root.</p>}
    </EditDialog>
  );
}
