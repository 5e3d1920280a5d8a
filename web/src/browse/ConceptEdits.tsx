import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { commit, useAction } from "../api/actions";
import * as api from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { ConceptPicker, picked } from "../ui/concepts";
import { Field, type Fields, FormDialog } from "../ui/forms";
import { Failure } from "../ui/states";

interface EditProps {
  concept: api.ConceptDetailsFragment;
  onClose: () => void;
}

function useOpenConcept(): (id?: string) => Promise<void> {
  const graph = useGraphKey();
  const navigate = useNavigate();
  return async (id) => navigate(graphPath(graph, `browse/${id}`));
}

/** Commits an edit against the version that its dialog opened on. After a conflict has been shown, trying again overwrites. */
function useVersioned({
  id: conceptId,
  version: latest,
}: EditProps["concept"]): (
  send: (base: { conceptId: string; version: number }) => Promise<unknown>,
) => Promise<unknown> {
  const [opened, setOpened] = useState<number | undefined>(latest);
  return (send) => send({ conceptId, version: opened ?? latest }).finally(() => setOpened(undefined));
}

export function AddConcept({ concept, onClose }: Partial<EditProps> & Pick<EditProps, "onClose">): ReactNode {
  const graph = useGraphKey();
  const open = useOpenConcept();
  async function submit(field: Fields): Promise<void> {
    const input = { graph, label: field("label"), definition: field("definition"), parentIds: concept && [concept.id] };
    await open((await commit(api.CreateConceptDocument, { input })).concept?.id);
  }
  return (
    <FormDialog
      title={concept ? `Add a concept under “${concept.label}”` : "Add a root"}
      verb="Add"
      submit={submit}
      onClose={onClose}
    >
      <Field label="Label">
        <input name="label" required />
      </Field>
      <Field label="Definition">
        <textarea name="definition" rows={3} />
      </Field>
    </FormDialog>
  );
}

function Rename({ concept, onClose }: EditProps): ReactNode {
  const versioned = useVersioned(concept);
  const [{ label, definition, synonyms }] = useState(concept);
  function submit(field: Fields): Promise<unknown> {
    const typed = field("synonyms")
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    // Only what was changed is sent, so that a text shown in a fallback language is not copied into this one.
    const changes = {
      ...(field("label") !== label && { label: field("label") }),
      ...(field("definition") !== (definition ?? "") && { definition: field("definition") }),
      addSynonyms: typed.filter((synonym) => !synonyms.includes(synonym)),
      removeSynonyms: synonyms.filter((synonym) => !typed.includes(synonym)),
    };
    return versioned((base) => commit(api.UpdateConceptDocument, { input: { ...base, ...changes } }));
  }
  return (
    <FormDialog title="Rename" verb="Save" submit={submit} onClose={onClose}>
      <Field label="Label">
        <input name="label" required defaultValue={label} />
      </Field>
      <Field label="Definition">
        <textarea name="definition" rows={3} defaultValue={definition ?? ""} />
      </Field>
      <Field label="Synonyms, one on each line">
        <textarea name="synonyms" rows={3} defaultValue={synonyms.join("\n")} />
      </Field>
    </FormDialog>
  );
}

function Move({ concept, onClose }: EditProps): ReactNode {
  const versioned = useVersioned(concept);
  const submit = async (field: Fields): Promise<unknown> =>
    versioned((base) =>
      commit(api.MoveConceptDocument, {
        input: { ...base, parentId: picked(field("parent")), fromParentId: field("from") || null },
      }),
    );
  return (
    <FormDialog title={`Move “${concept.label}”`} verb="Move" submit={submit} onClose={onClose}>
      <ConceptPicker name="parent" label="New parent" />
      {concept.parents.nodes.length > 1 && (
        <Field label="Instead of">
          <select name="from">
            {concept.parents.nodes.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
            <option value="">All of its parents</option>
          </select>
        </Field>
      )}
    </FormDialog>
  );
}

function Merge({ concept, onClose }: EditProps): ReactNode {
  const versioned = useVersioned(concept);
  const open = useOpenConcept();
  async function submit(field: Fields): Promise<void> {
    const intoId = picked(field("into"));
    await versioned((base) => commit(api.MergeConceptDocument, { input: { ...base, intoId } }));
    await open(intoId);
  }
  return (
    <FormDialog title={`Merge “${concept.label}”`} verb="Merge" submit={submit} onClose={onClose}>
      <p className="muted">The other concept gains its labels, parents, children and entities.</p>
      <ConceptPicker name="into" label="Merge into" />
    </FormDialog>
  );
}

function Deprecate({ concept, onClose }: EditProps): ReactNode {
  const versioned = useVersioned(concept);
  const submit = (field: Fields): Promise<unknown> =>
    versioned((base) =>
      commit(api.DeprecateConceptDocument, { input: { ...base, replacementId: field("replacement") || null } }),
    );
  return (
    <FormDialog title={`Deprecate “${concept.label}”`} verb="Deprecate" submit={submit} onClose={onClose}>
      <p className="muted">It leaves the tree, searches and suggestions. Its key still resolves.</p>
      <ConceptPicker name="replacement" label="Replaced by (optional)" />
    </FormDialog>
  );
}

const EDITS = { "Add a child": AddConcept, Rename, Move, Merge, Deprecate };

export function ConceptEdits({ concept }: Pick<EditProps, "concept">): ReactNode {
  const [chosen, choose] = useState<keyof typeof EDITS>();
  const { run, error } = useAction();
  const Edit = chosen && EDITS[chosen];
  return (
    <div className="row">
      {concept.deprecated ? (
        <button onClick={() => run(() => commit(api.ReinstateConceptDocument, { input: { conceptId: concept.id } }))}>
          Reinstate
        </button>
      ) : (
        (Object.keys(EDITS) as (keyof typeof EDITS)[]).map((name) => (
          <button key={name} onClick={() => choose(name)}>
            {name}
          </button>
        ))
      )}
      <Failure error={error} />
      {Edit && <Edit concept={concept} onClose={() => choose(undefined)} />}
    </div>
  );
}
