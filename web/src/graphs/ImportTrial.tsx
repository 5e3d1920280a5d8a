import { type ReactNode, useState } from "react";
import { useAction } from "../api/actions";
import type { ReadingFragment, TrialMergeFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { isActive, JobProgress } from "../ui/jobs";
import { Failure, Loading } from "../ui/states";
import { ImportFigures, ImportWarnings } from "./ImportFigures";
import { ImportPreview } from "./ImportPreview";
import { MergePreview } from "./MergePreview";
import { ReadingForm } from "./ReadingForm";
import { NO_DECISIONS, type Upload } from "./upload";
import { useTrial } from "./useTrial";

interface ImportTrialProps {
  upload: Upload;
  /** Any change, even of nothing, checks the file again. */
  onChange: (changes: Partial<Upload>) => void;
  /** Is given the revision that the preview describes. */
  onImport: (expectedRevision?: number) => Promise<void>;
}

/** A file's dry run, with the means to correct how it was read and to confirm it. */
export function ImportTrial({ upload, onChange, onImport }: ImportTrialProps): ReactNode {
  const { job, error } = useTrial(useGraphKey(), upload);
  const importing = useAction();
  const hasEnded = job !== undefined && !isActive(job);
  const report = job?.report;

  // The last reading stays on the screen during the next check, so that the field being edited keeps the focus.
  const [reading, setReading] = useState<ReadingFragment>();
  const newReading = report?.reading ?? job?.refusedReading;
  if (newReading && newReading !== reading) setReading(newReading);
  // So does the last merge, while the decisions on its conflicts are checked.
  const [merge, setMerge] = useState<TrialMergeFragment>();
  if (report?.merge && report.merge !== merge) setMerge(report.merge);

  function correct(corrections: Upload["corrections"]): void {
    // Read in another way, the file has other conflicts.
    setMerge(undefined);
    onChange({ corrections, decisions: NO_DECISIONS });
  }

  return (
    <>
      {upload.kind !== "archive" && (
        <ReadingForm kind={upload.kind} reading={reading} corrections={upload.corrections} onCorrect={correct} />
      )}
      {merge && <MergePreview merge={merge} onDecided={(decisions) => onChange({ decisions })} />}
      <Failure error={error} />
      {job ? <JobProgress job={job} title="Checking" /> : !error && <Loading>Uploading…</Loading>}
      {report && (
        <>
          <ImportFigures report={report} preview={report.preview} />
          <ImportWarnings warnings={report.warnings} />
          {report.preview && <ImportPreview preview={report.preview} />}
        </>
      )}
      <Failure error={importing.error} />
      {importing.busy && <Loading>Uploading…</Loading>}
      <div className="row end">
        {report ? (
          <button
            className="primary"
            disabled={importing.busy || Boolean(report.merge?.undecided)}
            onClick={() => importing.run(() => onImport(report.baseRevision ?? undefined))}
          >
            Import
          </button>
        ) : (
          (error ?? hasEnded) && <button onClick={() => onChange({})}>Check again</button>
        )}
      </div>
    </>
  );
}
