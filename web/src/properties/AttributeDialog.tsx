import type { ReactNode } from "react";
import {
  type AttributeHolder,
  type AttributeType,
  DeclareAttributeDocument,
  type DeclaredAttributeFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { factsOf, fieldSlot, withoutBlanks } from "../editing/drafts";
import { MeanwhileNotice, TextIsKept } from "../editing/MeanwhileNotice";
import { ChangedMeanwhile, type KindWords } from "../editing/TheirChanges";
import { useDrafts } from "../editing/useDrafts";
import { useSeen } from "../editing/useSeen";
import { asStoredName } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";
import { ATTRIBUTE_TYPES, valueText } from "./attribute-types";

/** A graph's attributes, and the revision at which they were read. */
export interface Declared {
  revision: number;
  attributes: DeclaredAttributeFragment[];
}

const WORDS = {
  type: { title: "Type", show: ([type]) => ATTRIBUTE_TYPES[type as AttributeType] },
  choices: { title: "Choices", isList: true },
  inherited: { title: "Inherited", show: ([inherited]) => valueText("BOOLEAN", inherited) },
} satisfies Record<string, KindWords>;
const [TYPE, CHOICES, INHERITED] = [fieldSlot("type"), fieldSlot("choices"), fieldSlot("inherited")];
const NEW_ATTRIBUTE = { type: "TEXT", choices: [], inherited: true };

interface AttributeDialogProps {
  /** The one to change, as it was when the dialog opened. With none, the dialog adds one. */
  attribute?: DeclaredAttributeFragment;
  holder: AttributeHolder;
  opened: Declared;
  /** Undefined while they cannot be read. */
  latest?: Declared;
  onClose: () => void;
}

export function AttributeDialog({ attribute, holder, opened, latest, onClose }: AttributeDialogProps): ReactNode {
  const graph = useGraphKey();
  const isGone = attribute && latest?.attributes.every(({ name }) => name !== attribute.name);
  const seen = useSeen(opened, isGone ? null : latest);
  const { revision, attributes } = seen.current;
  const stored = attributes.find(({ name }) => name === attribute?.name) ?? NEW_ATTRIBUTE;
  const drafts = useDrafts(
    factsOf({ type: [stored.type], choices: stored.choices, inherited: [String(stored.inherited)] }),
  );
  const type = drafts.valuesOf(TYPE)[0] as AttributeType;
  const choices = drafts.valuesOf(CHOICES);
  const inherited = drafts.valuesOf(INHERITED)[0] === "true";

  async function declare(field: ReadField): Promise<void> {
    const name = attribute?.name ?? asStoredName(field("name"));
    // The server would take a name in use for a change to that attribute.
    if (!attribute && attributes.some((other) => other.name === name))
      throw new Error(`There is an attribute “${name}” already.`);
    const input = { graph, holder, name, type, choices: type === "CHOICE" ? withoutBlanks(choices) : null, inherited };
    await seen.save(() => commitUndoable(DeclareAttributeDocument, { input: { ...input, seenRevision: revision } }));
  }

  return (
    <FormDialog
      title={attribute ? `Change “${attribute.name}”` : "Add an attribute"}
      verb={attribute ? "Save" : "Add"}
      disabled={seen.isDeleted || drafts.hasClash}
      submit={declare}
      onClose={onClose}
    >
      {seen.isDeleted ? (
        <MeanwhileNotice title="This attribute has been removed">
          <TextIsKept />
        </MeanwhileNotice>
      ) : (
        <ChangedMeanwhile subject="This attribute" drafts={drafts} describe={(kind) => WORDS[kind]} />
      )}
      {!attribute && (
        <Field label="Name">
          <input name="name" required autoComplete="off" />
        </Field>
      )}
      <Field label="Type">
        <select value={type} onChange={({ target }) => drafts.set(TYPE, [target.value])}>
          {Object.entries(ATTRIBUTE_TYPES).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      {type === "CHOICE" && (
        <Field label="Choices, one on each line">
          <textarea
            rows={5}
            required
            value={choices.join("\n")}
            onChange={({ target }) => drafts.set(CHOICES, target.value.split("\n"))}
          />
        </Field>
      )}
      {holder === "CONCEPT" && (
        <label className="check">
          <input
            type="checkbox"
            checked={inherited}
            onChange={({ target }) => drafts.set(INHERITED, [String(target.checked)])}
          />
          A concept with no value inherits that of its nearest ancestor
        </label>
      )}
    </FormDialog>
  );
}
