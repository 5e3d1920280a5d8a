import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { ClassifyEntitiesDocument, UnfiledCountDocument } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { counted } from "../ui/format";
import { QueueingJob } from "../ui/jobs";
import { Failure } from "../ui/states";

/** Offers to queue concepts for every entity that has none, and follows that job. */
export function FileUnfiled(): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const [params, changeUrl] = useUrlState();
  const { run, busy, error, retry } = useAction();
  const { data, previousData } = useQuery(UnfiledCountDocument, { variables: { graph }, fetchPolicy: "no-cache" });
  const count = (data ?? previousData)?.graph?.entities.totalCount;
  const jobId = params.get("job");

  async function start(): Promise<void> {
    const { job } = await commit(ClassifyEntitiesDocument, { graph });
    changeUrl({ job: job?.id ?? null });
  }

  if (!jobId && !(canEdit && count)) return null;
  return (
    <section className="card stack" aria-label="Unfiled entities">
      {canEdit && count !== undefined && count > 0 && (
        <div className="row">
          <span className="grow">
            {counted(count, "entity has", "entities have")} no concept.
            <small>Suggestions go to the review queue, where you can approve the sure ones in bulk.</small>
          </span>
          <ActionButton inactive={busy} onClick={() => run(start)}>
            File all unfiled
          </ActionButton>
        </div>
      )}
      <Failure error={error} retry={retry} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
    </section>
  );
}
