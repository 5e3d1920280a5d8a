import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { commit } from "../api/actions";
import { ApprovalPreviewDocument, ApproveAboveDocument, type QueueFilter } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { counted, percent } from "../ui/format";
import { Field, FormDialog } from "../ui/forms";
import { Failure } from "../ui/states";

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
      <dl className="figures" aria-live="polite">
        <div>
          <dt>suggestions</dt>
          <dd>{preview?.count.toLocaleString() ?? "…"}</dd>
        </div>
        <div>
          <dt>expected precision</dt>
          <dd>{preview?.expectedPrecision == null ? "–" : percent(preview.expectedPrecision)}</dd>
        </div>
      </dl>
      <p className="muted">The filters apply. It is one change, which you can undo.</p>
    </FormDialog>
  );
}
