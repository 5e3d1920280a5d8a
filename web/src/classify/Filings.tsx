import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAccess } from "../api/access";
import { ClassifyDocument, type NamedFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { Opinion } from "../language-model/Opinion";
import { Decision } from "../suggest/Decision";
import { wordingOf } from "../suggest/kinds";
import { Breadcrumbs } from "../ui/concepts";
import { Confidence } from "../ui/Confidence";
import { percent } from "../ui/format";
import { Empty, Pending } from "../ui/states";

interface FilingsProps {
  item: { name?: string; description?: string; category?: string; entityId?: string };
  /** The concepts that a stored entity has. */
  filedUnder?: NamedFragment[];
  judge: boolean;
  /** False while it is not known which entity is meant. */
  canDecide?: boolean;
  /** For a typed item: the revision at which no other entity had its name. */
  seenRevision?: number;
}

/** The concepts for one item, likeliest first. */
export function Filings({ item, filedUnder = [], judge, canDecide = true, seenRevision }: FilingsProps): ReactNode {
  const graph = useGraphKey();
  const { canEdit } = useAccess();
  const query = useQuery(ClassifyDocument, {
    variables: { input: { graph, judge, ...item } },
    fetchPolicy: "no-cache",
  });
  const classification = query.data?.classify;
  if (!classification) return <Pending of={query}>Classifying…</Pending>;
  const { model, suggestions, warnings } = classification;
  if (suggestions.length === 0)
    return (
      <Empty title="There is no concept to file it under">
        {canEdit && <Link to={graphPath(graph, "files")}>Import a taxonomy</Link>}
      </Empty>
    );

  const totalConfidence = suggestions.reduce((total, { confidence }) => total + confidence, 0);
  const noneFits = Math.max(0, 1 - totalConfidence);
  return (
    <>
      {!model && (
        <p className="notice">
          No classifier has been trained, so these come from the concepts’ labels and definitions alone.{" "}
          {canEdit && <Link to={graphPath(graph, "models")}>Train one on the entities that are filed.</Link>}
        </p>
      )}
      {warnings.length > 0 && <p className="notice">{warnings.join(" ")}</p>}
      <ol className="card rows answers" aria-label="Concepts">
        {suggestions.map((filing) => (
          <li key={filing.id}>
            <FilingPlace path={filing.path} />
            <Confidence value={filing.confidence} />
            {canDecide && (
              <Decision
                seenRevision={seenRevision}
                id={filing.id}
                about={wordingOf(filing).claim}
                description={item.description}
                isInGraph={filedUnder.some(({ id }) => id === filing.path.at(-1)?.id)}
              />
            )}
            <Opinion of={filing} />
          </li>
        ))}
      </ol>
      <p className="muted">
        Each confidence is the probability that the concept is right, which leaves {percent(noneFits)} for none of
        these.
        {canEdit && canDecide && !item.entityId && " Approving stores the item as an entity."}
      </p>
    </>
  );
}

export function FilingPlace({ path }: { path: NamedFragment[] }): ReactNode {
  return (
    <div className="placement grow">
      {path.length > 0 ? <Breadcrumbs path={path} /> : <span className="muted">The concept has been deleted.</span>}
    </div>
  );
}
