// The dialogs that edit all of the selected concepts, as one change.
import { type ReactNode, useState } from "react";
import * as api from "../../api/generated/graphql";
import { useWriting } from "../../editing/useLanguageDrafts";
import { valueText } from "../../properties/attribute-types";
import { ConceptPicker, excluding, picked } from "../../ui/ConceptPicker";
import { counted, shortened } from "../../ui/format";
import { Field, RadioGroup } from "../../ui/forms";
import { commitUndoable } from "../../ui/UndoNotice";
import { ValueField } from "../edits/EditAttributes";
import { LanguageChoice } from "../edits/LanguageChoice";
import { cycleObjection } from "../edits/parents";
import { conceptsOf, SeveralDialog, type SeveralEdit } from "./SeveralDialog";

const SHOWN_VALUE_LENGTH = 60;
const FATES_OF_CHILDREN = [
  { value: "REATTACH", label: "Move them up", hint: "Those of a root become roots." },
  { value: "TO_REPLACEMENT", label: "Move them to the replacement" },
  { value: "DEPRECATE", label: "Deprecate the whole branches", hint: "Those with a parent elsewhere stay there." },
  { value: "KEEP", label: "Leave them", hint: "Those with no other parent show as roots." },
];

export function MoveSeveral({ edit }: { edit: SeveralEdit }): ReactNode {
  return (
    <SeveralDialog
      edit={edit}
      action="Move"
      verb="Move"
      submit={(concepts, field) =>
        commitUndoable(api.MoveConceptsDocument, { input: { concepts, parentId: picked(field("parent")) } })
      }
    >
      <p className="muted">Each leaves all of its parents, and goes directly under the new one.</p>
      <ConceptPicker name="parent" label="New parent" objection={cycleObjection(conceptsOf(edit.seen))} autoFocus />
    </SeveralDialog>
  );
}

export function DeprecateSeveral({ edit }: { edit: SeveralEdit }): ReactNode {
  const selected = conceptsOf(edit.seen);
  return (
    <SeveralDialog
      edit={edit}
      action="Deprecate"
      verb="Deprecate"
      detailOf={({ childCount }) => (childCount > 0 ? `It has ${counted(childCount, "child", "children")}.` : "")}
      submit={(concepts, field) => {
        const children = (field("children") || "KEEP") as api.ChildrenOfDeprecated;
        const input = {
          concepts,
          children,
          replacementId: field("replacement") || null,
          seenRevision: edit.seen.revision,
        };
        return commitUndoable(api.DeprecateConceptsDocument, { input });
      }}
    >
      {selected.some(({ childCount }) => childCount > 0) && (
        <RadioGroup name="children" label="What becomes of their children?" options={FATES_OF_CHILDREN} />
      )}
      <ConceptPicker
        name="replacement"
        label="Replaced by (optional)"
        objection={excluding(selected, "It is one of the concepts to deprecate.")}
      />
    </SeveralDialog>
  );
}

export function SetAttributeOfSeveral({ edit }: { edit: SeveralEdit }): ReactNode {
  const declared = edit.seen.attributes;
  const [name, setName] = useState(declared.at(0)?.name ?? "");
  const [value, setValue] = useState("");
  const writing = useWriting("");
  const attribute = declared.find((other) => other.name === name);
  const language = attribute?.type === "TEXT" ? writing.language : "";
  const valuesOf = ({ ownAttributes }: api.SelectedConceptFragment): typeof ownAttributes =>
    ownAttributes.filter((own) => own.name === name);

  function presentValueOf(concept: api.SelectedConceptFragment): string {
    const own = valuesOf(concept).find((other) => (other.language ?? "") === language);
    return attribute && own ? `It has “${shortened(valueText(attribute.type, own.value), SHOWN_VALUE_LENGTH)}”.` : "";
  }

  return (
    <SeveralDialog
      edit={edit}
      action="Set an attribute of"
      verb={value.trim() ? "Save" : "Remove their values"}
      disabled={!attribute || language === undefined}
      detailOf={presentValueOf}
      submit={(concepts) =>
        commitUndoable(api.SetAttributeValuesOfConceptsDocument, {
          input: { concepts, values: [{ name, value, language: language || null }] },
        })
      }
    >
      {declared.length === 0 ? (
        <p>This graph has no attributes. Declare one on the Attributes page.</p>
      ) : (
        <Field label="Attribute">
          <select
            value={name}
            data-autofocus
            onChange={({ target }) => {
              setName(target.value);
              setValue("");
            }}
          >
            {declared.map((other) => (
              <option key={other.name} value={other.name}>
                {other.name}
              </option>
            ))}
          </select>
        </Field>
      )}
      {attribute?.type === "TEXT" && (
        <LanguageChoice
          used={conceptsOf(edit.seen).flatMap((concept) => valuesOf(concept).map((own) => own.language ?? ""))}
          edited={[]}
          writing={writing}
        />
      )}
      {attribute && <ValueField attribute={attribute} value={value} onChange={setValue} />}
    </SeveralDialog>
  );
}
