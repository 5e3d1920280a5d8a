import { useQuery } from "@apollo/client/react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/actions";
import { refresh } from "../api/client";
import { messagesOf, Refused } from "../api/failures";
import {
  type PreviewFragment,
  ApprovalPreviewDocument,
  ApproveAboveDocument,
  type QueueFilter,
} from "../api/generated/graphql";
import { changedSearch, graphPath, useGraphKey, useUrlState } from "../api/routes";
import { SUGGESTION_KINDS } from "../suggest/kinds";
import { counted, percent } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Field } from "../ui/forms";
import { Loading, QueryFailure } from "../ui/states";
import { setReport, submit } from "./line";
import { SpotCheck } from "./SpotCheck";

/** Where the slider starts: high, since nobody looks at each suggestion. */
const INITIAL_MIN_CONFIDENCE = 0.9;
const PRECISIONS = [0.8, 0.85, 0.9, 0.95, 0.98];

interface BulkApprovalProps {
  title?: string;
  filter: QueueFilter;
  /** Those of the Review page's URL that select the same, for deciding a sample there. */
  queueParams: URLSearchParams;
  /** Whether the reviewer has corrected labels that are not approved yet. */
  hasCorrections?: boolean;
  onClose: () => void;
}

export function BulkApproval({
  title = "Approve in bulk",
  filter: shown,
  queueParams,
  hasCorrections,
  onClose,
}: BulkApprovalProps): ReactNode {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const navigate = useNavigate();
  const filteredFrom = shown.minConfidence ?? 0;
  // While a sample is being decided, the URL keeps the confidence that it was drawn above.
  const initial = Number(params.get("sample") ?? INITIAL_MIN_CONFIDENCE) || 0;
  const [minConfidence, setMinConfidence] = useState(Math.max(filteredFrom, initial));
  const [precision, setPrecision] = useState<number>();
  const [adopt, setAdopt] = useState(false);
  const filter = { ...shown, minConfidence };
  const query = useQuery(ApprovalPreviewDocument, {
    variables: { graph, filter, precision },
    fetchPolicy: "network-only",
  });
  const preview = query.data?.graph?.approvalPreview;

  async function approve(): Promise<void> {
    if (!preview) throw new Error("Wait for the count first.");
    const input = { graph, filter, precision, expectedCount: preview.count, adopt };
    const result = await submit({ words: "the bulk approval", send: () => mutate(ApproveAboveDocument, { input }) });
    // The dialog covers the approved rows until they have gone.
    await refresh();
    // With a count, the errors are those of single suggestions, and the rest went through.
    if (result.approvedCount == null) throw new Refused(result);
    const approved = result.approvedCount;
    const refused = result.userErrors.length;
    const refusals = refused > 0 ? `, ${refused.toLocaleString()} refused. ${messagesOf(result)}` : ".";
    setReport({ text: `${approved.toLocaleString()} approved${refusals}`, isMixed: refused > 0 });
    if (params.has("sample")) changeUrl({ sample: null, after: null });
  }

  function showSample(): void {
    const search = changedSearch(queueParams, { sample: String(minConfidence), view: null, after: null });
    void navigate({ pathname: graphPath(graph, "review"), search });
    onClose();
  }

  return (
    <FormDialog
      title={title}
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
      <Field label="Of these, approve">
        <select value={precision ?? ""} onChange={({ target }) => setPrecision(Number(target.value) || undefined)}>
          <option value="">All</option>
          {PRECISIONS.map((option) => (
            <option key={option} value={option}>
              As many as possible at a precision of {percent(option)}
            </option>
          ))}
        </select>
      </Field>
      <QueryFailure of={query} />
      <div className="stack preview" aria-live="polite">
        {preview ? <Preview preview={preview} precision={precision} /> : !query.error && <Loading>Counting…</Loading>}
        {preview && <LeftOut {...preview.leftOut} />}
      </div>
      <SpotCheck filter={filter} onDecide={showSample} />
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

function Preview({ preview, precision }: { preview: PreviewFragment; precision?: number }): ReactNode {
  const { count, expectedPrecision, leastPrecision, checked, byKind, leftOut } = preview;
  if (count === 0 && precision === undefined)
    return <p>{leftOut.moves + leftOut.scores > 0 ? "Nothing would be approved." : "No suggestion is that sure."}</p>;
  if (count === 0 && checked === 0) return <p>A precision must be measured first. Draw a sample, and decide it.</p>;
  if (count === 0)
    return <p>The {counted(checked, "decision")} so far cannot show that precision. Draw more, or ask for less.</p>;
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
        {leastPrecision != null && (
          <div>
            <dt>least precision</dt>
            {/* Rounded down, since it is a promise. */}
            <dd>{percent(Math.floor(100 * leastPrecision) / 100)}</dd>
          </div>
        )}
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
      <Basis {...preview} />
    </>
  );
}

function LeftOut({ moves, scores }: PreviewFragment["leftOut"]): ReactNode {
  const parts = [
    moves > 0 && `${counted(moves, "move")} from an audit`,
    scores > 0 && `${counted(scores, "suggestion")} whose confidence is not a probability`,
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return (
    <p className="notice">Left out: {parts.join(", and ")}. To include such, filter the queue by kind or by job.</p>
  );
}

/** What the figures rest on. */
function Basis({ expectedPrecision, checked, undecided, unsampled }: PreviewFragment): ReactNode {
  if (checked > 0) {
    return (
      <p className="muted">
        A spot check of {counted(checked, "decision")} gives the least precision, with 95% confidence.
        {undecided > 0 && ` It counts as wrong ${counted(undecided, "drawn suggestion")} that nobody has decided.`}
        {unsampled > 0 && ` It counts as wrong ${counted(unsampled, "suggestion")} that no sample was drawn from.`}
      </p>
    );
  }
  return (
    <p className="notice">
      {expectedPrecision == null
        ? "There is no telling how many of these are right: some of their confidences only rank the suggestions, and are not probabilities. Check a sample first."
        : "This is the model’s own estimate. To measure it, check a sample."}
    </p>
  );
}

function precisionText(precision?: number | null): string {
  return precision == null ? "unknown" : percent(precision);
}
