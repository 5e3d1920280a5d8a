import type { ReactNode } from "react";
import { Link } from "react-router";
import { QualityCountsDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { Pending } from "../ui/states";
import { FINDING_NAMES } from "./finding-names";

/** How many findings of each kind the draft has. */
export function QualitySummary(): ReactNode {
  const graph = useGraphKey();
  const query = useLiveQuery(QualityCountsDocument, { graph });
  const counts = query.data?.graph?.quality.counts;
  if (!counts) return <Pending of={query}>Checking the draft…</Pending>;
  if (counts.length === 0) return <p className="success">The draft passes every quality check.</p>;
  return (
    <div className="notice">
      <p>
        You can release the draft as it is, or mend these first in{" "}
        {/* In another tab, so that the dialog around it keeps what was typed. */}
        <Link to={graphPath(graph, "quality")} target="_blank">
          Quality (opens a new tab)
        </Link>
        .
      </p>
      <ul aria-label="Findings">
        {counts.map(({ kind, count }) => (
          <li key={kind}>
            {FINDING_NAMES[kind]}: <b>{count.toLocaleString()}</b>
          </li>
        ))}
      </ul>
    </div>
  );
}
