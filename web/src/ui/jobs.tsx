import { useSubscription } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import {
  CancelJobDocument,
  type JobStateFragment,
  JobStatusDocument,
  type JobStatusSubscription,
} from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { counted } from "./format";
import { Failure, Loading } from "./states";

export function isActive({ status }: JobStateFragment): boolean {
  return status === "QUEUED" || status === "RUNNING";
}

export function JobProgress({ job, title }: { job: JobStateFragment; title: string }): ReactNode {
  const { canEdit } = useAccess();
  const { run, error, retry } = useAction();
  if (job.status === "FAILED") return <Failure error={{ message: job.error ?? "" }} />;
  if (job.status === "CANCELLED")
    return (
      <p role="status" className="muted">
        {title} was cancelled.
      </p>
    );
  if (!isActive(job)) return null;
  return (
    <div className="row">
      <span>
        {title}: {job.stage ?? "waiting"}
      </span>
      <progress className="grow" aria-label={title} value={job.progress} />
      {canEdit && <button onClick={() => run(() => commit(CancelJobDocument, { id: job.id }))}>Cancel</button>}
      <Failure error={error} retry={retry} />
    </div>
  );
}

interface WatchedJobProps {
  id: string;
  title: string;
  /** Draws the job once it has succeeded. */
  children: (job: JobStatusSubscription["jobStatus"]) => ReactNode;
}

/** Follows a job, and shows its progress until it has succeeded. */
export function WatchedJob({ id, title, children }: WatchedJobProps): ReactNode {
  const { data, error, restart } = useSubscription(JobStatusDocument, { variables: { id } });
  if (error) return <Failure error={error} retry={restart} />;
  if (!data) return <Loading />;
  const job = data.jobStatus;
  return job.status === "SUCCEEDED" ? children(job) : <JobProgress job={job} title={title} />;
}

/** Follows a job that fills the review queue. Once it has succeeded, links to its suggestions and shows `children`. */
export function QueueingJob({ id, children }: { id: string; children?: ReactNode }): ReactNode {
  const graph = useGraphKey();
  return (
    <WatchedJob id={id} title="Suggesting">
      {(job) =>
        job.__typename === "SuggestionJob" && (
          <>
            <p role="status" className="success">
              Queued {counted(job.suggestionCount ?? 0, "suggestion")}.{" "}
              <Link to={graphPath(graph, `review?job=${id}`)}>Review them</Link>
            </p>
            {job.warnings.length > 0 && <p className="notice">{job.warnings.join(" ")}</p>}
            {children}
          </>
        )
      }
    </WatchedJob>
  );
}
