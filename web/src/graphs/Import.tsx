import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAction } from "../api/actions";
import { request } from "../api/client";
import type { JobStatusSubscription } from "../api/generated/graphql";
import { graphPath, useGraphKey, useUrlState } from "../api/routes";
import { Field } from "../ui/forms";
import { QueueingJob, WatchedJob } from "../ui/jobs";
import { Failure, Loading } from "../ui/states";

const KINDS = {
  taxonomy: ["Taxonomy", "CSV, XLSX, paths, SKOS, OWL or OBO"],
  entities: ["Entities", "A sheet or JSON Lines, with a name and a description"],
  documents: ["Documents", "Plain text, a sheet or JSON Lines"],
  terms: ["Terms to place", "A sheet, or a term on each line"],
  archive: ["Archive", "A whole graph, into an empty one"],
};

interface Upload {
  file?: File;
  kind: keyof typeof KINDS;
  prune: boolean;
}

type Imported = Extract<JobStatusSubscription["jobStatus"], { __typename: "ImportJob" }>;

async function send(graph: string, { file, kind, prune }: Upload, dryRun: boolean): Promise<string> {
  const options = new URLSearchParams({
    kind,
    filename: file?.name ?? "",
    prune: `${prune && kind === "taxonomy"}`,
    dryRun: `${dryRun}`,
  });
  const response = await request(`/graphs/${graph}/imports?${options.toString()}`, {
    method: "POST",
    headers: { "content-type": "application/octet-stream" },
    body: file,
  });
  return ((await response.json()) as { jobId: string }).jobId;
}

/** A file is tried first, and imported once its counts and warnings have been seen. */
export function Import(): ReactNode {
  const graph = useGraphKey();
  const [params, change] = useUrlState();
  const { run, busy, error } = useAction();
  const [upload, setUpload] = useState<Upload>({ kind: "taxonomy", prune: false });
  const [trialId, setTrialId] = useState<string>();
  const jobId = trialId ?? params.get("job");

  function rehearse(changes: Partial<Upload>): void {
    const next = { ...upload, ...changes };
    setUpload(next);
    if (next.file) run(async () => setTrialId(await send(graph, next, true)));
  }

  async function confirm(): Promise<void> {
    change({ job: await send(graph, upload, false) });
    setTrialId(undefined);
    setUpload({ ...upload, file: undefined });
  }

  return (
    <section className="card stack">
      <h2>Import</h2>
      <div className="row bottom">
        <Field label="The file holds">
          <select value={upload.kind} onChange={({ target }) => rehearse({ kind: target.value as Upload["kind"] })}>
            {Object.entries(KINDS).map(([kind, [title]]) => (
              <option key={kind} value={kind}>
                {title}
              </option>
            ))}
          </select>
        </Field>
        {upload.kind === "taxonomy" && (
          <label className="check">
            <input
              type="checkbox"
              checked={upload.prune}
              onChange={({ target }) => rehearse({ prune: target.checked })}
            />
            Remove what the file no longer has
          </label>
        )}
      </div>
      <label className="drop">
        <input
          type="file"
          onClick={({ currentTarget }) => (currentTarget.value = "")}
          onChange={({ target }) => rehearse({ file: target.files?.[0] })}
        />
        <strong>{upload.file?.name ?? "Drop a file here, or choose one"}</strong>
        <span className="muted">{KINDS[upload.kind][1]}. Nothing is written until you confirm.</span>
      </label>
      <Failure error={error} />
      {busy && <Loading>Uploading…</Loading>}
      {jobId && !busy && (
        <WatchedJob key={jobId} id={jobId} title={trialId ? "Checking" : "Importing"}>
          {(job) => job.__typename === "ImportJob" && <Report job={job} onConfirm={() => run(confirm)} />}
        </WatchedJob>
      )}
    </section>
  );
}

function Report({
  job: { report, dryRun, trainingJob, suggestionJob },
  onConfirm,
}: {
  job: Imported;
  onConfirm: () => void;
}): ReactNode {
  const graph = useGraphKey();
  if (!report) return null;
  const counts = {
    new: report.created,
    updated: report.updated,
    unchanged: report.unchanged,
    warnings: report.warnings.length,
  };
  return (
    <>
      <dl className="figures">
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{count.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
      {report.warnings.length > 0 && (
        <ul className="warnings" tabIndex={0} aria-label="Warnings">
          {report.warnings.map(({ line, message }, index) => (
            <li key={index}>
              {line && <b>Line {line}: </b>}
              {message}
            </li>
          ))}
        </ul>
      )}
      {dryRun ? (
        <div className="row end">
          <button className="primary" onClick={onConfirm}>
            Import
          </button>
        </div>
      ) : (
        <p role="status" className="success">
          Imported. <Link to={graphPath(graph)}>Browse the graph</Link>
        </p>
      )}
      {trainingJob && (
        <WatchedJob id={trainingJob.id} title="Training">
          {() => (
            <p role="status" className="success">
              Trained. <Link to={graphPath(graph, "models")}>See the figures</Link>
            </p>
          )}
        </WatchedJob>
      )}
      {suggestionJob && <QueueingJob id={suggestionJob.id} />}
    </>
  );
}
