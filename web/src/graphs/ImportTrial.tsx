import { type ReactNode, useState } from "react";
import { useAction } from "../api/actions";
import type { ReadingFragment, TrialFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { isActive, JobProgress } from "../ui/jobs";
import { Failure, Loading } from "../ui/states";
import { decisionsOn, type MergeDecisions, NO_DECISIONS, undecidedCount } from "./decisions";
import { ImportFigures, ImportWarnings } from "./ImportFigures";
import { ImportPreview } from "./ImportPreview";
import { MergePreview } from "./MergePreview";
import { ReadingForm } from "./ReadingForm";
import { LikelySource } from "./Sources";
import type { Upload } from "./upload";
import { useTrial } from "./useTrial";

interface ImportTrialProps {
  upload: Upload;
  /** Any change, even of nothing, checks the file again. */
  onChange: (changes: Partial<Upload>) => void;
  /** Is given the upload with the answers to the preview's questions, and the revision that the preview describes. */
  onImport: (upload: Upload, expectedRevision?: number) => Promise<void>;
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
  const [merged, setMerged] = useState<TrialFragment["report"]>();
  if (report?.merge && report !== merged) setMerged(report);
  const conflicts = merged?.merge && { ...merged.merge.conflicts, revision: merged.baseRevision ?? undefined };
  // Each check uploads the file again, so the decisions stay here until all are made, or something else calls for one.
  const [decisions, setDecisions] = useState(upload.decisions);
  const isDecided = (given: MergeDecisions): boolean => !conflicts || undecidedCount(conflicts, given) === 0;
  const [declinedSource, setDeclinedSource] = useState(upload.declinedSource);
  const likelySource = report?.likelySource === declinedSource ? undefined : report?.likelySource;

  function decide(next: MergeDecisions): void {
    setDecisions(next);
    if (isDecided(next)) onChange({ decisions: next });
  }

  function correct(corrections: Upload["corrections"]): void {
    // Read in another way, the file may have other conflicts.
    const listed = { each: decisions.each };
    setMerged(undefined);
    setDecisions(listed);
    onChange({ corrections, decisions: listed });
  }

  function confirm(): Promise<void> {
    const shown = conflicts ? decisionsOn(conflicts, decisions) : NO_DECISIONS;
    return onImport({ ...upload, decisions: shown, declinedSource }, report?.baseRevision ?? undefined);
  }

  return (
    <>
      {upload.kind !== "archive" && (
        <ReadingForm
          kind={upload.kind}
          addsPaths={upload.kind === "entities" && upload.otherGraph !== ""}
          reading={reading}
          corrections={upload.corrections}
          onCorrect={correct}
        />
      )}
      {merged?.merge && conflicts && (
        <MergePreview merge={merged.merge} conflicts={conflicts} decisions={decisions} onDecide={decide} />
      )}
      <Failure error={error} />
      {job ? <JobProgress job={job} title="Checking" /> : !error && <Loading>Uploading…</Loading>}
      {report && (
        <>
          <ImportFigures report={report} preview={report.preview} />
          <ImportWarnings warnings={report.warnings} />
          {report.preview && <ImportPreview preview={report.preview} />}
        </>
      )}
      {likelySource && (
        <LikelySource
          likely={likelySource}
          chosen={upload.source}
          onAccept={() => onChange({ source: likelySource, decisions: NO_DECISIONS })}
          onDecline={() => setDeclinedSource(likelySource)}
        />
      )}
      <Failure error={importing.error} />
      {importing.busy && <Loading>Uploading…</Loading>}
      <div className="row end">
        {report ? (
          <button
            className="primary"
            disabled={importing.busy || Boolean(likelySource) || !isDecided(decisions)}
            onClick={() => importing.run(confirm)}
          >
            Import
          </button>
        ) : (
          (error ?? hasEnded) && <button onClick={() => onChange({ decisions })}>Check again</button>
        )}
      </div>
    </>
  );
}
