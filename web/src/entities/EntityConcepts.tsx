import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { commit, useAction } from "../api/actions";
import { ExtractFromEntitiesDocument, type WholeEntityFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { ActionButton } from "../ui/ActionButton";
import { ConceptLink } from "../ui/concepts";
import { QueueingJob } from "../ui/jobs";
import { Failure } from "../ui/states";

export function EntityConcepts({ entity: { id, description, concepts } }: { entity: WholeEntityFragment }): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const { run, busy, error, retry } = useAction();
  const [jobId, setJobId] = useState<string>();
  async function extractFromMentions(): Promise<void> {
    setJobId((await commit(ExtractFromEntitiesDocument, { graph, entityIds: [id] })).job?.id);
  }
  return (
    <section className="card stack" aria-label="Concepts">
      <h2>Concepts</h2>
      <ul className="chips" aria-label="Its concepts">
        {concepts.nodes.map((concept) => (
          <li key={concept.id}>
            <ConceptLink concept={concept} />
          </li>
        ))}
        {concepts.nodes.length === 0 && <li className="unfiled">Unfiled</li>}
      </ul>
      <div className="row">
        <Link className="button" to={graphPath(graph, `classify?entity=${id}`)}>
          Suggest concepts
        </Link>
        {description && (
          <Link className="button" to={graphPath(graph, `extract?entity=${id}`)}>
            Extract from its description
          </Link>
        )}
        {!description && canEdit && (
          <ActionButton inactive={busy} onClick={() => run(extractFromMentions)}>
            Extract from its mentions
          </ActionButton>
        )}
      </div>
      <Failure error={error} retry={retry} />
      {jobId && <QueueingJob key={jobId} id={jobId} />}
    </section>
  );
}
