import type { ReactNode } from "react";
import { Link } from "react-router";
import type { WholeEntityFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { ConceptLink } from "../ui/concepts";

export function EntityConcepts({ entity: { id, concepts } }: { entity: WholeEntityFragment }): ReactNode {
  const graph = useGraphKey();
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
        <Link className="button" to={graphPath(graph, `extract?entity=${id}`)}>
          Extract from its text
        </Link>
      </div>
    </section>
  );
}
