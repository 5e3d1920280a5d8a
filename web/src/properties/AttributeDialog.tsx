import { type ReactNode, useState } from "react";
import { type AttributeType, DeclareAttributeDocument, type DeclaredAttributeFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { withoutBlanks } from "../browse/edits/text-drafts";
import { asStoredName } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { ATTRIBUTE_TYPES } from "./attribute-types";

interface AttributeDialogProps {
  /** The one to change. With none, the dialog adds one. */
  attribute?: DeclaredAttributeFragment;
  takenNames: string[];
  onClose: () => void;
}

export function AttributeDialog({ attribute, takenNames, onClose }: AttributeDialogProps): ReactNode {
  const graph = useGraphKey();
  const [type, setType] = useState(attribute?.type ?? "TEXT");
  const [choices, setChoices] = useState(attribute?.choices.join("\n") ?? "");

  async function declare(field: ReadField): Promise<void> {
    const name = attribute?.name ?? asStoredName(field("name"));
    // The server would take a name in use for a change to that attribute.
    if (!attribute && takenNames.includes(name)) throw new Error(`There is an attribute “${name}” already.`);
    await commitUndoable(DeclareAttributeDocument, {
      input: {
        graph,
        name,
        type,
        choices: type === "CHOICE" ? withoutBlanks(choices.split("\n")) : null,
        inherited: Boolean(field("inherited")),
      },
    });
  }

  return (
    <FormDialog
      title={attribute ? `Change “${attribute.name}”` : "Add an attribute"}
      verb={attribute ? "Save" : "Add"}
      submit={declare}
      onClose={onClose}
    >
      {!attribute && (
        <Field label="Name">
          <input name="name" required autoComplete="off" />
        </Field>
      )}
      <Field label="Type">
        <select value={type} onChange={({ target }) => setType(target.value as AttributeType)}>
          {Object.entries(ATTRIBUTE_TYPES).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      {type === "CHOICE" && (
        <Field label="Choices, one on each line">
          <textarea rows={5} required value={choices} onChange={({ target }) => setChoices(target.value)} />
        </Field>
      )}
      <label className="check">
        <input name="inherited" type="checkbox" defaultChecked={attribute?.inherited ?? true} />A concept with no value
        inherits that of its nearest ancestor
      </label>
    </FormDialog>
  );
}
