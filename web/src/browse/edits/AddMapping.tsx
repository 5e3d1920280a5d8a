import { type ReactNode, useState } from "react";
import {
  AddMappingDocument,
  type AddMappingInput,
  GraphsToMapToDocument,
  type MappingRelation,
} from "../../api/generated/graphql";
import { useLiveQuery } from "../../api/useLiveQuery";
import { MATCH_NAMES } from "../../properties/mapping-names";
import { ConceptPicker, pickedKey } from "../../ui/ConceptPicker";
import { Field, type ReadField } from "../../ui/forms";
import { Pending } from "../../ui/states";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import type { Edit } from "./useEdit";

/** Stands for a graph where the target is an IRI. No graph has this key. */
const OUTSIDE = "";

export function AddMapping({ edit }: { edit: Edit }): ReactNode {
  const { concept } = edit;
  const query = useLiveQuery(GraphsToMapToDocument, {});
  const graphs = query.data?.graphs.nodes.map(({ key }) => key).filter((key) => key !== concept.graph.key);
  const [targetGraph, setTargetGraph] = useState(OUTSIDE);
  const [relation, setRelation] = useState<MappingRelation>("EXACT");
  const relations = Object.entries(MATCH_NAMES).filter(([value]) => value !== "NONE" || targetGraph !== OUTSIDE);

  async function targetOf(field: ReadField): Promise<Partial<AddMappingInput>> {
    if (targetGraph === OUTSIDE) return { iri: field("iri") };
    return { targetGraph, targetKey: relation === "NONE" ? null : await pickedKey(field("target")) };
  }
  function chooseGraph(key: string): void {
    setTargetGraph(key);
    if (key === OUTSIDE && relation === "NONE") setRelation("EXACT");
  }

  return (
    <EditDialog
      edit={edit}
      title={`Map “${concept.label}”`}
      verb="Add"
      submit={async (base, field) =>
        commitUndoable(AddMappingDocument, { input: { ...base, relation, ...(await targetOf(field)) } })
      }
    >
      <Field label="Map to">
        <select value={targetGraph} onChange={({ target }) => chooseGraph(target.value)}>
          <option value={OUTSIDE}>An IRI outside this server</option>
          {graphs?.map((key) => (
            <option key={key}>{key}</option>
          ))}
        </select>
      </Field>
      {!graphs && <Pending of={query} />}
      <Field label="Relation">
        <select value={relation} onChange={({ target }) => setRelation(target.value as MappingRelation)}>
          {relations.map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      {targetGraph === OUTSIDE && (
        <Field label="IRI">
          <input name="iri" required autoComplete="off" autoCapitalize="none" />
        </Field>
      )}
      {targetGraph !== OUTSIDE && relation !== "NONE" && (
        <ConceptPicker key={targetGraph} graph={targetGraph} name="target" label={`Concept in ${targetGraph}`} />
      )}
      {relation === "NONE" && <p className="muted">This takes the place of its other mappings to {targetGraph}.</p>}
    </EditDialog>
  );
}
