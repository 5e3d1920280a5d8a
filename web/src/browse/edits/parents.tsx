// The dialogs that change where a concept stands.
import type { ReactNode } from "react";
import {
  AddEdgeDocument,
  type ConceptDetailsFragment,
  MoveConceptDocument,
  type NamedFragment,
  RemoveEdgeDocument,
} from "../../api/generated/graphql";
import { ConceptPicker, picked } from "../../ui/ConceptPicker";
import { type Option, RadioGroup } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

/** A path through the concept would close a cycle. The server also checks the paths that a picker does not see. */
function isOutside(concept: NamedFragment, path: NamedFragment[]): boolean {
  return path.every(({ id }) => id !== concept.id);
}

function parentOptions({ parents }: ConceptDetailsFragment): Option[] {
  return parents.nodes.map(({ id, label, deprecated }) => ({
    value: id,
    label: deprecated ? `${label} (deprecated)` : label,
  }));
}

export function namesOf(concepts: NamedFragment[]): string {
  return new Intl.ListFormat("en").format(concepts.map(({ label }) => `“${label}”`));
}

export function Move({ edit }: { edit: Edit }): ReactNode {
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
      <ConceptPicker name="parent" label="New parent" accepts={(path) => isOutside(concept, path)} />
      {parents.length > 1 && (
        <RadioGroup name="from" label="Instead of" options={[...parents, { value: "", label: "All of its parents" }]} />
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
  const isParent = (path: NamedFragment[]): boolean => concept.parents.nodes.some(({ id }) => id === path.at(-1)?.id);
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
      <ConceptPicker name="parent" label="New parent" accepts={(path) => isOutside(concept, path) && !isParent(path)} />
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
