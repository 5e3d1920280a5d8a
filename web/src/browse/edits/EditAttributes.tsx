import { type ReactNode, useId } from "react";
import {
  type ConceptDetailsFragment,
  type DeclaredAttributeFragment,
  SetAttributeValuesDocument,
} from "../../api/generated/graphql";
import { type KindWords, TheirChanges } from "../../editing/TheirChanges";
import { useLanguageDrafts } from "../../editing/useLanguageDrafts";
import { BOOLEANS, valueText } from "../../properties/attribute-types";
import { shortened } from "../../ui/format";
import { Field } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { EditDialog } from "./EditDialog";
import { LanguageChoice } from "./LanguageChoice";
import type { Edit } from "./useEdit";

const SHOWN_INHERITED_LENGTH = 80;

/** Saves only the values that were edited, in all languages as one change. */
export function EditAttributes({ edit }: { edit: Edit }): ReactNode {
  const { opened, concept } = edit;
  const declared = concept.graph.attributes;
  const isText = (name: string): boolean => declared.some((other) => other.name === name && other.type === "TEXT");
  const [drafts, writing] = useLanguageDrafts(
    concept.ownAttributes.map(({ name, ...own }) => ({ ...own, kind: name })),
    opened.attributes.find(({ name }) => isText(name))?.language ?? "",
    () => false,
  );
  const { changes } = drafts;
  const values = changes.map((draft) => ({
    name: draft.kind,
    value: draft.values.at(0),
    language: draft.language || null,
  }));

  function describe(name: string): KindWords {
    const type = declared.find((other) => other.name === name)?.type ?? "TEXT";
    return { title: name, show: ([value]) => valueText(type, value) };
  }
  function fieldOf(attribute: DeclaredAttributeFragment): ReactNode {
    const slotLanguage = attribute.type === "TEXT" ? writing.language : "";
    if (slotLanguage === undefined) return null;
    const slot = { kind: attribute.name, language: slotLanguage };
    return (
      <ValueField
        key={attribute.name}
        attribute={attribute}
        effective={concept.attributes.find(({ name }) => name === attribute.name)}
        value={drafts.valuesOf(slot).at(0) ?? ""}
        onChange={(value) => drafts.set(slot, [value])}
      />
    );
  }

  return (
    <EditDialog
      edit={edit}
      title={`Attributes of “${opened.label}”`}
      verb="Save"
      hasWork={changes.length > 0}
      disabled={drafts.hasClash}
      reconciliation={<TheirChanges drafts={drafts} describe={describe} />}
      submit={(base) => commitUndoable(SetAttributeValuesDocument, { input: { ...base, values } })}
    >
      {declared.filter(({ type }) => type !== "TEXT").map(fieldOf)}
      {declared.some(({ type }) => type === "TEXT") && (
        <div className="stack text-fields">
          <LanguageChoice
            used={concept.ownAttributes.filter(({ name }) => isText(name)).map((own) => own.language ?? "")}
            edited={changes.filter(({ kind }) => isText(kind)).map((draft) => draft.language)}
            writing={writing}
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

export function ValueField({ attribute, effective, value, onChange }: ValueFieldProps): ReactNode {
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
        {type === "DATE" && <input {...shared} placeholder="2024-03-05, 2024-03 or 2024" autoComplete="off" />}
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
