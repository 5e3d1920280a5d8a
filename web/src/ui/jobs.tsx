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
import { JobUsage } from "../language-model/JobUsage";
import { counted } from "./format";
import { Failure, Loading } from "./states";

export function isActive({ status }: JobStateFragment): boolean {
  return status === "QUEUED" || status === "RUNNING";
}

interface JobProgressProps {
  job: JobStateFragment;
  title: string;
  /** Is shown beside the word that a job has failed or was cancelled. */
  remedy?: ReactNode;
}

export function JobProgress({ job, title, remedy }: JobProgressProps): ReactNode {
  const { canEdit } = useAccess();
  const { run, error, retry } = useAction();
  if (job.status === "FAILED") return <Failure error={{ message: job.error ?? "" }}>{remedy}</Failure>;
  if (job.status === "CANCELLED")
    return (
      <p role="status" className="muted">
        {title} was cancelled. {remedy}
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

interface WatchedJobProps extends Omit<JobProgressProps, "job"> {
  id: string;
  /** Draws the job once it has succeeded. */
  children: (job: JobStatusSubscription["jobStatus"]) => ReactNode;
}

/** Follows a job, and shows its progress until it has succeeded. */
export function WatchedJob({ id, title, remedy, children }: WatchedJobProps): ReactNode {
  const { data, error, restart } = useSubscription(JobStatusDocument, { variables: { id } });
  if (error) return <Failure error={error} retry={restart} />;
  if (!data) return <Loading />;
  const job = data.jobStatus;
  const usage = "languageModel" in job && job.languageModel;
  return (
    <>
      {job.status === "SUCCEEDED" ? children(job) : <JobProgress job={job} title={title} remedy={remedy} />}
      {usage && <JobUsage usage={usage} isRunning={isActive(job)} />}
    </>
  );
}

interface QueueingJobProps {
  id: string;
  /** The graph whose queue it fills. Default: the open one. */
  graph?: string;
  /** For a page that shows the suggestions itself. Warnings are still shown, and so is a job that queued nothing. */
  isQuietOnSuccess?: boolean;
  children?: ReactNode;
}

/** Follows a job that fills the review queue. Once it has succeeded, links to its suggestions and shows `children`. */
export function QueueingJob({ id, graph, isQuietOnSuccess, children }: QueueingJobProps): ReactNode {
  const openGraph = useGraphKey();
  return (
    <WatchedJob id={id} title="Suggesting">
      {(job) =>
        job.__typename === "SuggestionJob" && (
          <>
            {!(isQuietOnSuccess && job.suggestionCount) && (
              <p role="status" className="success">
                Queued {counted(job.suggestionCount ?? 0, "suggestion")}.{" "}
                <Link to={graphPath(graph ?? openGraph, `review?job=${id}`)}>Review them</Link>
              </p>
            )}
            {job.warnings.length > 0 && <p className="notice">{job.warnings.join(" ")}</p>}
            {children}
          </>
        )
      }
    </WatchedJob>
  );
}
