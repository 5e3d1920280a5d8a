import { skipToken, useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { commit } from "../api/actions";
import {
  EntityAttributesDocument,
  EntityNowDocument,
  type MadeChangeFragment,
  UpdateEntityDocument,
  type WholeEntityFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ValueField } from "../browse/edits/EditAttributes";
import { factsOf, fieldSlot, withoutBlanks } from "../editing/drafts";
import { MeanwhileNotice, TextIsKept } from "../editing/MeanwhileNotice";
import { ChangedMeanwhile, type KindWords } from "../editing/TheirChanges";
import { useDrafts } from "../editing/useDrafts";
import { useLabels } from "../editing/useLabels";
import { useSeen } from "../editing/useSeen";
import { ConceptPicker, excluding } from "../ui/ConceptPicker";
import { focusAround } from "../ui/focus";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { useAddEntity } from "./useAddEntity";

const TITLES = {
  name: "Name",
  key: "Key",
  description: "Description",
  aliases: "Aliases",
  externalIds: "External ids",
  concepts: "Concepts",
};
const VALUE = "attribute:";
type EntityField = keyof typeof TITLES | `${typeof VALUE}${string}`;
const valueKind = (name: string): EntityField => `${VALUE}${name}`;
const isValue = (kind: EntityField): kind is `${typeof VALUE}${string}` => kind.startsWith(VALUE);
const CONCEPTS = fieldSlot("concepts");

interface TextBox {
  value: string;
  onChange: (event: { target: { value: string } }) => void;
}

interface EntityDialogProps {
  /** Absent for a new one. */
  entity?: WholeEntityFragment;
  /** The graph's, from no later than when the entity was read. */
  revision: number;
  onChanged: (change?: MadeChangeFragment) => void;
  onClose: () => void;
}

export function EntityDialog({ entity: opened, revision, onChanged, onClose }: EntityDialogProps): ReactNode {
  const graph = useGraphKey();
  const latest = useQuery(
    EntityNowDocument,
    opened ? { variables: { graph, id: opened.id }, fetchPolicy: "no-cache" } : skipToken,
  ).data?.graph;
  const declared = useQuery(EntityAttributesDocument, { variables: { graph }, fetchPolicy: "no-cache" }).data?.graph;
  const seen = useSeen<{ revision: number; entity?: WholeEntityFragment | null }>(
    { revision, entity: opened },
    latest?.entity === null ? null : latest,
  );
  const { entity } = seen.current;
  const storedConcepts = entity?.concepts.nodes ?? [];
  const labelOf = useLabels(storedConcepts);
  const drafts = useDrafts<EntityField>([
    ...factsOf({
      name: [entity?.name],
      key: [entity?.key],
      // A text box has no other line breaks.
      description: [entity?.description?.replaceAll(/\r\n?/g, "\n")],
      aliases: entity?.aliases ?? [],
      externalIds: entity?.externalIds ?? [],
      concepts: storedConcepts.map(({ id }) => id),
    }),
    ...(entity?.attributes ?? []).map(({ name, value }) => ({ kind: valueKind(name), value })),
  ]);
  const keptIds = drafts.valuesOf(CONCEPTS);
  const add = useAddEntity(revision);

  const textOf = (kind: EntityField): string => drafts.valuesOf(fieldSlot(kind)).at(0) ?? "";
  const boxOf = (kind: EntityField): TextBox => ({
    value: textOf(kind),
    onChange: ({ target }) => drafts.set(fieldSlot(kind), [target.value]),
  });
  const linesOf = (kind: EntityField): TextBox => ({
    value: drafts.valuesOf(fieldSlot(kind)).join("\n"),
    onChange: ({ target }) => drafts.set(fieldSlot(kind), target.value.split("\n")),
  });
  function describe(kind: EntityField): KindWords {
    if (isValue(kind)) return { title: kind.slice(VALUE.length) };
    if (kind !== "concepts") return { title: TITLES[kind], isList: kind === "aliases" || kind === "externalIds" };
    return { title: TITLES[kind], isList: true, show: (ids) => ids.map(labelOf).join("\n") };
  }

  async function save(field: ReadField): Promise<void> {
    const addedId = field("concept");
    const conceptIds = addedId ? [...keptIds, addedId] : keptIds;
    const orNull = (kind: EntityField): string | null => (textOf(kind).trim() ? textOf(kind) : null);
    const attributes = drafts.changes
      .filter(({ kind }) => isValue(kind))
      .map(({ kind }) => ({ name: kind.slice(VALUE.length), value: orNull(kind) }));
    const fields = {
      name: textOf("name"),
      key: orNull("key"),
      description: orNull("description"),
      aliases: withoutBlanks(drafts.valuesOf(fieldSlot("aliases"))),
      externalIds: withoutBlanks(drafts.valuesOf(fieldSlot("externalIds"))),
      conceptIds,
      attributes,
    };
    // A field that was not edited is left out, and so stays exactly as it is.
    const isEdited = (kind: EntityField): boolean => drafts.changes.some((draft) => draft.kind === kind);
    const { change } = await seen.save(() =>
      entity
        ? commit(UpdateEntityDocument, {
            input: {
              entityId: entity.id,
              seenRevision: seen.current.revision,
              name: isEdited("name") ? fields.name : undefined,
              key: isEdited("key") ? fields.key : undefined,
              description: isEdited("description") ? fields.description : undefined,
              aliases: isEdited("aliases") ? fields.aliases : undefined,
              externalIds: isEdited("externalIds") ? fields.externalIds : undefined,
              conceptIds: addedId || isEdited("concepts") ? conceptIds : undefined,
              attributes,
            },
          })
        : add(fields),
    );
    onChanged(change ?? undefined);
  }

  return (
    <FormDialog
      title={entity ? "Edit the entity" : "Add an entity"}
      verb={entity ? "Save" : "Add"}
      disabled={seen.isDeleted || drafts.hasClash}
      hasWork={drafts.changes.length > 0}
      submit={save}
      onClose={onClose}
    >
      {seen.isDeleted ? (
        <MeanwhileNotice title="This entity has been deleted">
          <TextIsKept />
        </MeanwhileNotice>
      ) : (
        <ChangedMeanwhile subject="This entity" drafts={drafts} describe={describe} />
      )}
      <Field label="Name">
        <input name="name" required {...boxOf("name")} />
      </Field>
      <Field label="Key, such as a SKU (optional)">
        <input name="key" autoComplete="off" {...boxOf("key")} />
      </Field>
      <Field label="Description (optional)">
        <textarea name="description" rows={4} {...boxOf("description")} />
      </Field>
      <div className="row">
        <Field label="Aliases, one on each line">
          <textarea name="aliases" rows={2} dir="auto" {...linesOf("aliases")} />
        </Field>
        <Field label="External ids, one on each line">
          <textarea name="externalIds" rows={2} placeholder="wikidata:Q7085" {...linesOf("externalIds")} />
        </Field>
      </div>
      {keptIds.length > 0 && (
        <ul className="chips" aria-label="Its concepts">
          {keptIds.map((id) => (
            <li key={id}>
              {labelOf(id)}
              <button
                type="button"
                aria-label={`Remove ${labelOf(id)}`}
                onClick={({ currentTarget }) => {
                  focusAround(currentTarget.parentElement as Element);
                  drafts.set(
                    CONCEPTS,
                    keptIds.filter((other) => other !== id),
                  );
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
        label={keptIds.length > 0 ? "Also file it under" : "File it under"}
        objection={excluding(
          keptIds.map((id) => ({ id })),
          "The entity is filed under it already.",
        )}
      />
      {declared?.entityAttributes.map((attribute) => (
        <ValueField
          key={attribute.name}
          attribute={attribute}
          value={textOf(valueKind(attribute.name))}
          onChange={(value) => drafts.set(fieldSlot(valueKind(attribute.name)), [value])}
        />
      ))}
    </FormDialog>
  );
}
