import type { ReactNode } from "react";
import { commit } from "../api/actions";
import { type DraftKind, DraftSuggestionsDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { ConceptPicker } from "../ui/ConceptPicker";
import { FormDialog } from "../ui/FormDialog";
import { Field, type ReadField } from "../ui/forms";

const CHOICES: [DraftKind, string][] = [
  ["DEFINITIONS", "Definitions"],
  ["SYNONYMS", "Synonyms"],
  ["CHILDREN", "Children for thin branches"],
];

interface DraftDialogProps {
  onStarted: (jobId?: string) => void;
  onClose: () => void;
}

/** Starts the job in which the language model drafts what concepts lack. */
export function DraftDialog({ onStarted, onClose }: DraftDialogProps): ReactNode {
  const graph = useGraphKey();
  async function start(field: ReadField): Promise<void> {
    const languages = field("languages").match(/[^\s,]+/g) ?? [];
    const drafts = CHOICES.map(([kind]) => kind).filter((kind) => field(kind));
    if (languages.length > 0) drafts.push("TRANSLATIONS");
    if (drafts.length === 0) throw new Error("Choose something to draft first.");
    const maxRequests = field("maxRequests") ? Number(field("maxRequests")) : undefined;
    const input = { graph, drafts, languages, subtreeId: field("subtreeId") || undefined, maxRequests };
    onStarted((await commit(DraftSuggestionsDocument, { input })).job?.id);
  }
  return (
    <FormDialog title="Draft what concepts lack" verb="Draft" submit={start} onClose={onClose}>
      <p className="muted">
        Each concept that lacks one of these is sent to the language model, in one request. The drafts wait here for
        your review.
      </p>
      {CHOICES.map(([kind, title]) => (
        <label key={kind} className="check">
          <input type="checkbox" name={kind} defaultChecked={kind === "DEFINITIONS"} />
          {title}
        </label>
      ))}
      <Field label="Translate labels into (optional)">
        <input name="languages" placeholder="de, fr" />
      </Field>
      <ConceptPicker name="subtreeId" label="Only this branch (optional)" />
      <Field label="Most requests (optional)">
        <input name="maxRequests" type="number" min={1} />
      </Field>
    </FormDialog>
  );
}
