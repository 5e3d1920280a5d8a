import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import {
  CreateDocumentDocument,
  AttributesOfDocumentsDocument,
  UpdateDocumentDocument,
  type WholeDocumentFragment,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ValueField } from "../browse/edits/EditAttributes";
import { factsOf, fieldSlot } from "../editing/drafts";
import { MeanwhileNotice, TextIsKept } from "../editing/MeanwhileNotice";
import { ChangedMeanwhile, type KindWords } from "../editing/TheirChanges";
import { useDrafts } from "../editing/useDrafts";
import { useSeen } from "../editing/useSeen";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import { commitUndoable } from "../ui/UndoNotice";

const TITLES: Partial<Record<string, string>> = { title: "Title", key: "Key", text: "Text" };
const VALUE = "attribute:";
/** Of two long texts that clash, this much is shown from shortly before they first differ. */
const SHOWN_TEXT_LENGTH = 300;

interface Stored {
  revision: number;
  document?: WholeDocumentFragment | null;
}

interface DocumentDialogProps {
  /** Absent for a new one. */
  document?: WholeDocumentFragment;
  /** The document as the page has last read it. */
  latest?: Stored | null;
  revision: number;
  onAdded?: (id: string) => void;
  onClose: () => void;
}

export function DocumentDialog({
  document: opened,
  latest,
  revision,
  onAdded,
  onClose,
}: DocumentDialogProps): ReactNode {
  const graph = useGraphKey();
  const declared = useQuery(AttributesOfDocumentsDocument, { variables: { graph }, fetchPolicy: "no-cache" }).data
    ?.graph;
  const seen = useSeen<Stored>({ revision, document: opened }, latest?.document === null ? null : latest);
  const { document, revision: seenRevision } = seen.current;
  const drafts = useDrafts<string>([
    // A text box has no other line breaks.
    ...factsOf({ title: [document?.title], key: [document?.key], text: [document?.text.replaceAll(/\r\n?/g, "\n")] }),
    ...(document?.attributes ?? []).map(({ name, value }) => ({ kind: VALUE + name, value })),
  ]);

  const textOf = (kind: string): string => drafts.valuesOf(fieldSlot(kind)).at(0) ?? "";
  const boxOf = (kind: string): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: textOf(kind),
    onChange: ({ target }) => drafts.set(fieldSlot(kind), [target.value]),
  });
  function describe(kind: string): KindWords {
    const title = TITLES[kind] ?? kind.slice(VALUE.length);
    const change = drafts.theirChanges.find((other) => other.kind === "text");
    if (kind !== "text" || !change) return { title };
    const from = firstDifference(change.before.join(), change.theirs.join()) - SHOWN_TEXT_LENGTH / 3;
    return { title, show: ([text]) => excerpt(text, Math.max(0, from)) };
  }

  async function save(): Promise<void> {
    const orNull = (kind: string): string | null => (textOf(kind).trim() ? textOf(kind) : null);
    // A field that was not edited is left out, and so stays exactly as it is.
    const edited = drafts.changes.map(({ kind }) => kind);
    const fields = {
      ...Object.fromEntries(edited.filter((kind) => kind in TITLES).map((kind) => [kind, orNull(kind)])),
      attributes: edited
        .filter((kind) => kind.startsWith(VALUE))
        .map((kind) => ({ name: kind.slice(VALUE.length), value: orNull(kind) })),
    };
    await seen.save(async () => {
      if (document)
        return commitUndoable(UpdateDocumentDocument, { input: { ...fields, documentId: document.id, seenRevision } });
      const added = await commitUndoable(CreateDocumentDocument, { input: { ...fields, graph, text: textOf("text") } });
      if (added.document) onAdded?.(added.document.id);
      return added;
    });
  }

  return (
    <FormDialog
      title={document ? "Edit the document" : "Add a document"}
      verb={document ? "Save" : "Add"}
      disabled={seen.isDeleted || drafts.hasClash}
      hasWork={drafts.changes.length > 0}
      submit={save}
      onClose={onClose}
    >
      {seen.isDeleted ? (
        <MeanwhileNotice title="This document has been deleted">
          <TextIsKept />
        </MeanwhileNotice>
      ) : (
        <ChangedMeanwhile subject="This document" drafts={drafts} describe={describe} />
      )}
      <Field label="Title (optional)">
        <input dir="auto" {...boxOf("title")} />
      </Field>
      <Field label={document ? "Key" : "Key (optional)"}>
        <input autoComplete="off" required={Boolean(document)} {...boxOf("key")} />
      </Field>
      <Field label="Text">
        <textarea rows={12} required dir="auto" {...boxOf("text")} />
      </Field>
      {declared?.documentAttributes.map((attribute) => (
        <ValueField
          key={attribute.name}
          attribute={attribute}
          value={textOf(VALUE + attribute.name)}
          onChange={(value) => drafts.set(fieldSlot(VALUE + attribute.name), [value])}
        />
      ))}
    </FormDialog>
  );
}

function firstDifference(one: string, other: string): number {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return at;
}

function excerpt(text: string, start: number): string {
  const end = start + SHOWN_TEXT_LENGTH;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}
