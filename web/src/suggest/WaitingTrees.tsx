import type { ReactNode } from "react";
import { Link } from "react-router";
import { NestingJobsDocument, TreeSampleDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { counted, dateAndTime } from "../ui/format";

/** Links to the trees that recent jobs proposed, as long as terms of theirs wait for a decision. */
export function WaitingTrees(): ReactNode {
  const jobs = useLiveQuery(NestingJobsDocument, { graph: useGraphKey() }).data?.graph?.jobs.nodes ?? [];
  return jobs.map(
    (job) =>
      job.__typename === "SuggestionJob" &&
      job.nests && <WaitingTree key={job.id} jobId={job.id} createdAt={job.createdAt} />,
  );
}

function WaitingTree({ jobId, createdAt }: { jobId: string; createdAt: string }): ReactNode {
  const graph = useGraphKey();
  const queue = useLiveQuery(TreeSampleDocument, { graph, jobId }).data?.graph?.reviewQueue;
  if (!queue?.totalCount) return null;
  const labels = queue.nodes.flatMap((node) => (node.__typename === "ParentSuggestion" ? node.label : []));
  return (
    <p>
      <Link to={graphPath(graph, `review?job=${jobId}&view=tree`)}>The tree proposed on {dateAndTime(createdAt)}</Link>{" "}
      <span className="muted">
        has {counted(queue.totalCount, "term")} left, such as {labels.join(", ")}.
      </span>
    </p>
  );
}
