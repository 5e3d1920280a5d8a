import { type ReactNode, useId, useState } from "react";
import {
  type ConceptDetailsFragment,
  type DeclaredAttributeFragment,
  SetAttributeValuesDocument,
} from "../../api/generated/graphql";
import { BOOLEANS, valueText } from "../../properties/attribute-types";
import { shortened } from "../../ui/format";
import { Field } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import { LanguageChoice } from "./LanguageChoice";
import type { Edit } from "./useEdit";

const SHOWN_INHERITED_LENGTH = 80;

/** The value of one attribute in one language. The empty language is that of an untagged value. */
interface AttributeSlot {
  name: string;
  language: string;
}
/** An unsaved value. */
type ValueDraft = AttributeSlot & { value: string };

function isInAttributeSlot(
  slot: AttributeSlot,
  { name, language }: { name: string; language?: string | null },
): boolean {
  return name === slot.name && (language ?? "") === slot.language;
}

function storedIn({ ownAttributes }: ConceptDetailsFragment, slot: AttributeSlot): string {
  return ownAttributes.find((own) => isInAttributeSlot(slot, own))?.value ?? "";
}

/** Saves only the values that were edited, in all languages as one change. */
export function EditAttributes({ edit }: { edit: Edit }): ReactNode {
  const { opened, concept } = edit;
  const declared = concept.graph.attributes;
  const isText = (name: string): boolean => declared.some((other) => other.name === name && other.type === "TEXT");
  const [language, setLanguage] = useState<string | undefined>(
    opened.attributes.find(({ name }) => isText(name))?.language ?? "",
  );
  const [drafts, setDrafts] = useState<ValueDraft[]>([]);
  const changes = drafts.filter((draft) => draft.value.trim() !== storedIn(concept, draft));
  const values = changes.map((draft) => ({ ...draft, language: draft.language || null }));

  function fieldOf(attribute: DeclaredAttributeFragment): ReactNode {
    const slotLanguage = attribute.type === "TEXT" ? language : "";
    if (slotLanguage === undefined) return null;
    const slot = { name: attribute.name, language: slotLanguage };
    return (
      <ValueField
        key={attribute.name}
        attribute={attribute}
        effective={concept.attributes.find(({ name }) => name === attribute.name)}
        value={drafts.find((draft) => isInAttributeSlot(slot, draft))?.value ?? storedIn(concept, slot)}
        onChange={(value) =>
          setDrafts([...drafts.filter((draft) => !isInAttributeSlot(slot, draft)), { ...slot, value }])
        }
      />
    );
  }

  return (
    <EditDialog
      edit={edit}
      title={`Attributes of “${opened.label}”`}
      verb="Save"
      hasWork={changes.length > 0}
      submit={(base) => commitUndoable(SetAttributeValuesDocument, { input: { ...base, values } })}
    >
      {declared.filter(({ type }) => type !== "TEXT").map(fieldOf)}
      {declared.some(({ type }) => type === "TEXT") && (
        <div className="stack text-fields">
          <LanguageChoice
            used={concept.ownAttributes.filter(({ name }) => isText(name)).map((own) => own.language ?? "")}
            edited={changes.filter(({ name }) => isText(name)).map((draft) => draft.language)}
            value={language}
            onChange={setLanguage}
          />
          {declared.filter(({ type }) => type === "TEXT").map(fieldOf)}
        </div>
      )}
    </EditDialog>
  );
}

interface ValueFieldProps {
  attribute: DeclaredAttributeFragment;
  /** The value that holds for the concept now, which may be an ancestor's. */
  effective?: ConceptDetailsFragment["attributes"][number];
  value: string;
  onChange: (value: string) => void;
}

function ValueField({ attribute, effective, value, onChange }: ValueFieldProps): ReactNode {
  const { name, type, choices } = attribute;
  const hintId = useId();
  const shared = {
    value,
    "aria-describedby": effective?.inheritedFrom ? hintId : undefined,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <div>
      <Field label={name}>
        {type === "TEXT" && <textarea {...shared} dir="auto" />}
        {type === "NUMBER" && <input {...shared} autoComplete="off" />}
        {type === "URL" && <input {...shared} type="url" placeholder="https://" autoComplete="off" />}
        {(type === "BOOLEAN" || type === "CHOICE") && (
          <select {...shared}>
            <option value="">No value of its own</option>
            {(type === "BOOLEAN" ? Object.keys(BOOLEANS) : choices).map((choice) => (
              <option key={choice} value={choice}>
                {valueText(type, choice)}
              </option>
            ))}
          </select>
        )}
      </Field>
      {effective?.inheritedFrom && (
        <small id={hintId}>
          It inherits “{shortened(valueText(type, effective.value), SHOWN_INHERITED_LENGTH)}” from{" "}
          {effective.inheritedFrom.label}.
        </small>
      )}
    </div>
  );
}
