import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import {
  type PreviewFragment,
  ApprovalPreviewDocument,
  ApproveAboveDocument,
  type QueueFilter,
} from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { KINDS } from "../suggest/kinds";
import { counted, percent } from "../ui/format";
import { Field, FormDialog } from "../ui/forms";
import { Failure, Loading } from "../ui/states";

interface BulkApprovalProps {
  filter: QueueFilter;
  onApproved: (changeId?: string) => void;
  onClose: () => void;
}

export function BulkApproval({ filter: shown, onApproved, onClose }: BulkApprovalProps): ReactNode {
  const graph = useGraphKey();
  const [minConfidence, setMinConfidence] = useState(0.9);
  const filter = { ...shown, minConfidence };
  const { data, error } = useQuery(ApprovalPreviewDocument, {
    variables: { graph, filter },
    fetchPolicy: "network-only",
  });
  const preview = data?.graph?.approvalPreview;

  async function approve(): Promise<void> {
    if (!preview) throw new Error("Wait for the count first.");
    onApproved(
      (await commit(ApproveAboveDocument, { input: { graph, filter, expectedCount: preview.count } })).change?.id,
    );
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
          min={0}
          max={1}
          step={0.01}
          value={minConfidence}
          onChange={({ target }) => setMinConfidence(target.valueAsNumber)}
        />
      </Field>
      <Failure error={error} />
      <div className="stack preview" aria-live="polite">
        {preview ? <Preview {...preview} /> : !error && <Loading>Counting…</Loading>}
      </div>
      <p className="muted">The filters apply. It is one change, which you can undo.</p>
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
              <td>{counted(tally.count, ...KINDS[tally.kind].approval)}</td>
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
