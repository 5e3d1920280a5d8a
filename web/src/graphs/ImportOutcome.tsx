import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphPath, useGraphKey } from "../api/routes";
import { QueueingJob, WatchedJob } from "../ui/jobs";
import { ImportFigures, ImportWarnings } from "./ImportFigures";

/** The kinds of import that have a page of that name, with the words of the link to it. */
export const LISTING_PAGES = { entities: "See the entities", documents: "See the documents" };

interface ImportOutcomeProps {
  jobId: string;
  kind: keyof typeof LISTING_PAGES | null;
  /** Given if the import came to nothing, and the page still holds the file. */
  onCheckAgain?: () => void;
}

/** Follows an import that was confirmed, and the job that comes after it. */
export function ImportOutcome({ jobId, kind, onCheckAgain }: ImportOutcomeProps): ReactNode {
  const graph = useGraphKey();
  return (
    <WatchedJob
      id={jobId}
      title="Importing"
      remedy={onCheckAgain && <button onClick={onCheckAgain}>Check again</button>}
    >
      {(job) =>
        job.__typename === "ImportJob" &&
        job.report && (
          <>
            <ImportFigures report={job.report} />
            <ImportWarnings warnings={job.report.warnings} />
            {!job.dryRun && (
              <p role="status" className="success">
                Imported.{" "}
                {kind ? (
                  <Link to={graphPath(graph, kind)}>{LISTING_PAGES[kind]}</Link>
                ) : (
                  <Link to={graphPath(graph)}>Browse the graph</Link>
                )}
              </p>
            )}
            {[job.trainingJob, job.taggerJob].map(
              (training) =>
                training && (
                  <WatchedJob key={training.id} id={training.id} title="Training">
                    {() => (
                      <p role="status" className="success">
                        Trained. <Link to={graphPath(graph, "models")}>See the figures</Link>
                      </p>
                    )}
                  </WatchedJob>
                ),
            )}
            {job.suggestionJob && <QueueingJob id={job.suggestionJob.id} graph={job.through ?? graph} />}
          </>
        )
      }
    </WatchedJob>
  );
}
