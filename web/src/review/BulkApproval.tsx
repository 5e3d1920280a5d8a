import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { attempt } from "../api/actions";
import { messagesOf, Refused } from "../api/failures";
import {
  type PreviewFragment,
  ApprovalPreviewDocument,
  ApproveAboveDocument,
  type QueueFilter,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { SUGGESTION_KINDS } from "../suggest/kinds";
import { counted, percent } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import { Loading, QueryFailure } from "../ui/states";
import type { Report, Track } from "./useDecisions";

/** Where the slider starts: high, since nobody looks at each suggestion. */
const INITIAL_MIN_CONFIDENCE = 0.9;

interface BulkApprovalProps {
  filter: QueueFilter;
  /** Whether the reviewer has corrected labels that are not approved yet. */
  hasCorrections: boolean;
  track: Track;
  onDone: (report: Report) => void;
  onClose: () => void;
}

export function BulkApproval({ filter: shown, hasCorrections, track, onDone, onClose }: BulkApprovalProps): ReactNode {
  const graph = useGraphKey();
  const filteredFrom = shown.minConfidence ?? 0;
  const [minConfidence, setMinConfidence] = useState(Math.max(filteredFrom, INITIAL_MIN_CONFIDENCE));
  const [adopt, setAdopt] = useState(false);
  const filter = { ...shown, minConfidence };
  const query = useQuery(ApprovalPreviewDocument, {
    variables: { graph, filter },
    fetchPolicy: "network-only",
  });
  const preview = query.data?.graph?.approvalPreview;

  async function approve(): Promise<void> {
    if (!preview) throw new Error("Wait for the count first.");
    const input = { graph, filter, expectedCount: preview.count, adopt };
    const result = await track("the bulk approval", () => attempt(ApproveAboveDocument, { input }));
    // With a count, the errors are those of single suggestions, and the rest went through.
    if (result.approvedCount == null) throw new Refused(result);
    const approved = result.approvedCount;
    const refused = result.userErrors.length;
    const refusals = refused > 0 ? `, ${refused.toLocaleString()} refused. ${messagesOf(result)}` : ".";
    onDone({ text: `${approved.toLocaleString()} approved${refusals}`, isMixed: refused > 0 });
  }

  return (
    <FormDialog
      title="Approve in bulk"
      verb={preview ? `Approve ${counted(preview.count, "suggestion")}` : "Approve"}
      disabled={preview?.count === 0}
      submit={approve}
      onClose={onClose}
    >
      <Field label={`Confidence of at least ${percent(minConfidence)}`}>
        <input
          type="range"
          min={filteredFrom}
          max={1}
          step={0.01}
          value={minConfidence}
          onChange={({ target }) => setMinConfidence(target.valueAsNumber)}
        />
      </Field>
      <QueryFailure of={query} />
      <div className="stack preview" aria-live="polite">
        {preview ? <Preview {...preview} /> : !query.error && <Loading>Counting…</Loading>}
      </div>
      <label className="check">
        <input type="checkbox" checked={adopt} onChange={({ target }) => setAdopt(target.checked)} />
        Also move every child that a new concept would take over
      </label>
      {hasCorrections && (
        <p className="notice">Labels that you have corrected are not used. Approve those terms first.</p>
      )}
      <p className="muted">It takes pending suggestions that the filters show. It is one change, which you can undo.</p>
    </FormDialog>
  );
}

function Preview({ count, expectedPrecision, byKind }: PreviewFragment): ReactNode {
  if (count === 0) return <p>No suggestion is that sure.</p>;
  return (
    <>
      <dl className="figures">
        <div>
          <dt>suggestions</dt>
          <dd>{count.toLocaleString()}</dd>
        </div>
        <div>
          <dt>expected precision</dt>
          <dd>{precisionText(expectedPrecision)}</dd>
        </div>
      </dl>
      <table>
        <thead>
          <tr>
            <th>What happens</th>
            <th>Precision</th>
          </tr>
        </thead>
        <tbody>
          {byKind.map((tally) => (
            <tr key={tally.kind}>
              <td>{counted(tally.count, ...SUGGESTION_KINDS[tally.kind].approval)}</td>
              <td>{precisionText(tally.expectedPrecision)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {expectedPrecision == null && (
        <p className="notice">
          There is no telling how many of these are right: some of their confidences only rank the suggestions, and are
          not probabilities. Check a sample first.
        </p>
      )}
    </>
  );
}

function precisionText(precision?: number | null): string {
  return precision == null ? "unknown" : percent(precision);
}
