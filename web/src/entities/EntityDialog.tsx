import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import {
  CreateEntityDocument,
  UpdateEntityDocument,
  type WholeEntityFragment,
  type MadeChangeFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ConceptPicker } from "../ui/concepts";
import { focusAround } from "../ui/focus";
import { Field, type Fields, FormDialog } from "../ui/forms";

interface EntityDialogProps {
  /** Absent for a new one. */
  entity?: WholeEntityFragment;
  onChanged: (change?: MadeChangeFragment) => void;
  onClose: () => void;
}

export function EntityDialog({ entity, onChanged, onClose }: EntityDialogProps): ReactNode {
  const graph = useGraphKey();
  const had = entity?.concepts.nodes ?? [];
  const [kept, setKept] = useState(had);

  async function save(field: Fields): Promise<void> {
    const added = field("concept");
    const conceptIds = [...kept.map(({ id }) => id), ...(added ? [added] : [])];
    // Only what was edited is sent, so that what others have changed meanwhile in the other fields stays.
    const edited = (name: "key" | "description"): string | null | undefined => {
      if (field(name) === (entity?.[name] ?? "").replaceAll(/\r\n?/g, "\n")) return undefined;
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
            conceptIds: added || kept !== had ? conceptIds : undefined,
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
      {kept.length > 0 && (
        <ul className="chips" aria-label="Its concepts">
          {kept.map((concept) => (
            <li key={concept.id}>
              {concept.label}
              <button
                type="button"
                aria-label={`Remove ${concept.label}`}
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget.parentElement as Element);
                  setKept(kept.filter((other) => other !== concept));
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
        label={kept.length > 0 ? "Also file it under" : "File it under"}
        accepts={(path) => !kept.some(({ id }) => id === path.at(-1)?.id)}
      />
    </FormDialog>
  );
}
