import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import {
  CreateEntityDocument,
  UpdateEntityDocument,
  type WholeEntityFragment,
  type MadeChangeFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ConceptPicker } from "../ui/ConceptPicker";
import { focusAround } from "../ui/focus";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";

interface EntityDialogProps {
  /** Absent for a new one. */
  entity?: WholeEntityFragment;
  onChanged: (change?: MadeChangeFragment) => void;
  onClose: () => void;
}

export function EntityDialog({ entity, onChanged, onClose }: EntityDialogProps): ReactNode {
  const graph = useGraphKey();
  const storedConcepts = entity?.concepts.nodes ?? [];
  const [keptConcepts, setKeptConcepts] = useState(storedConcepts);

  async function save(field: ReadField): Promise<void> {
    const addedId = field("concept");
    const conceptIds = [...keptConcepts.map(({ id }) => id), ...(addedId ? [addedId] : [])];
    // Only what was edited is sent, so that what others have changed meanwhile in the other fields stays.
    // Undefined leaves a field alone, and null empties it.
    const edited = (name: "key" | "description"): string | null | undefined => {
      const stored = (entity?.[name] ?? "").replaceAll(/\r\n?/g, "\n");
      if (field(name) === stored) return undefined;
      return field(name).trim() ? field(name) : null;
    };
    const name = field("name");
    const texts = { key: edited("key"), description: edited("description") };
    const { change } = entity
      ? await commit(UpdateEntityDocument, {
          input: {
            entityId: entity.id,
            name: name === entity.name ? undefined : name,
            ...texts,
            conceptIds: addedId || keptConcepts !== storedConcepts ? conceptIds : undefined,
          },
        })
      : await commit(CreateEntityDocument, { input: { graph, name, ...texts, conceptIds } });
    onChanged(change ?? undefined);
  }

  return (
    <FormDialog
      title={entity ? "Edit the entity" : "Add an entity"}
      verb={entity ? "Save" : "Add"}
      submit={save}
      onClose={onClose}
    >
      <Field label="Name">
        <input name="name" required defaultValue={entity?.name} />
      </Field>
      <Field label="Key, such as a SKU (optional)">
        <input name="key" autoComplete="off" defaultValue={entity?.key ?? ""} />
      </Field>
      <Field label="Description (optional)">
        <textarea name="description" rows={4} defaultValue={entity?.description ?? ""} />
      </Field>
      {keptConcepts.length > 0 && (
        <ul className="chips" aria-label="Its concepts">
          {keptConcepts.map((concept) => (
            <li key={concept.id}>
              {concept.label}
              <button
                type="button"
                aria-label={`Remove ${concept.label}`}
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget.parentElement as Element);
                  setKeptConcepts(keptConcepts.filter((other) => other !== concept));
                }}
              >
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
      <ConceptPicker
        name="concept"
        label={keptConcepts.length > 0 ? "Also file it under" : "File it under"}
        accepts={(path) => !keptConcepts.some(({ id }) => id === path.at(-1)?.id)}
      />
    </FormDialog>
  );
}
