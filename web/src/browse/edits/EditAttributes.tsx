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

const INHERITED_CHARACTERS = 80;

/** The value of one attribute in one language. The empty language is that of an untagged value. */
interface Slot {
  name: string;
  language: string;
}
type Draft = Slot & { value: string };

function isIn(slot: Slot, { name, language }: { name: string; language?: string | null }): boolean {
  return name === slot.name && (language ?? "") === slot.language;
}

function storedIn({ ownAttributes }: ConceptDetailsFragment, slot: Slot): string {
  return ownAttributes.find((own) => isIn(slot, own))?.value ?? "";
}

/** Saves only the values that were edited, in all languages as one change. */
export function EditAttributes({ edit }: { edit: Edit }): ReactNode {
  const { opened, concept } = edit;
  const declared = concept.graph.attributes;
  const isText = (name: string): boolean => declared.some((other) => other.name === name && other.type === "TEXT");
  const [language, setLanguage] = useState<string | undefined>(
    opened.attributes.find(({ name }) => isText(name))?.language ?? "",
  );
  const [drafts, setDrafts] = useState<Draft[]>([]);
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
        held={concept.attributes.find(({ name }) => name === attribute.name)}
        value={drafts.find((draft) => isIn(slot, draft))?.value ?? storedIn(concept, slot)}
        onChange={(value) => setDrafts([...drafts.filter((draft) => !isIn(slot, draft)), { ...slot, value }])}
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
  held?: ConceptDetailsFragment["attributes"][number];
  value: string;
  onChange: (value: string) => void;
}

function ValueField({ attribute, held, value, onChange }: ValueFieldProps): ReactNode {
  const { name, type, choices } = attribute;
  const hintId = useId();
  const shared = {
    value,
    "aria-describedby": held?.inheritedFrom ? hintId : undefined,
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
      {held?.inheritedFrom && (
        <small id={hintId}>
          It inherits “{shortened(valueText(type, held.value), INHERITED_CHARACTERS)}” from {held.inheritedFrom.label}.
        </small>
      )}
    </div>
  );
}
