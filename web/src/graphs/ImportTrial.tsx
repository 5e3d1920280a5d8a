import { type ReactNode, useState } from "react";
import { useAction } from "../api/actions";
import type { ReadingFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { isActive, JobProgress } from "../ui/jobs";
import { Failure, Loading } from "../ui/states";
import { ImportFigures, ImportWarnings } from "./ImportFigures";
import { ImportPreview } from "./ImportPreview";
import { ReadingForm } from "./ReadingForm";
import type { Upload } from "./upload";
import { useTrial } from "./useTrial";

interface Props {
  upload: Upload;
  /** Any change, even of nothing, checks the file again. */
  onChange: (changes: Partial<Upload>) => void;
  confirm: () => Promise<void>;
}

/** A file's dry run, with the means to correct how it was read and to confirm it. */
export function ImportTrial({ upload, onChange, confirm }: Props): ReactNode {
  const { job, error } = useTrial(useGraphKey(), upload);
  const importing = useAction();
  const hasEnded = job !== undefined && !isActive(job);
  const report = job?.report;

  // The last reading stays on the screen during the next check, so that the field being edited keeps the focus.
  const [reading, setReading] = useState<ReadingFragment>();
  const newReading = report?.reading ?? job?.refusedReading;
  if (newReading && newReading !== reading) setReading(newReading);

  return (
    <>
      {upload.kind !== "archive" && (
        <ReadingForm
          kind={upload.kind}
          reading={reading}
          corrections={upload.corrections}
          onCorrect={(corrections) => onChange({ corrections })}
        />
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
      <Failure error={importing.error} />
      {importing.busy && <Loading>Uploading…</Loading>}
      <div className="row end">
        {report ? (
          <button className="primary" disabled={importing.busy} onClick={() => importing.run(confirm)}>
            Import
          </button>
        ) : (
          (error ?? hasEnded) && <button onClick={() => onChange({})}>Check again</button>
        )}
      </div>
    </>
  );
}
