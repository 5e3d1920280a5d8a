import { skipToken, useQuery, useSubscription } from "@apollo/client/react";
import { type ReactNode, useRef } from "react";
import { Link, NavLink, Outlet } from "react-router";
import { refresh } from "../api/client";
import { GraphChangesDocument, GraphSummaryDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { counted } from "../ui/format";
import { Empty, Pending } from "../ui/states";

const PAGES = {
  browse: "Browse",
  place: "Place",
  extract: "Extract",
  expand: "Expand",
  review: "Review",
  models: "Models",
  history: "History",
  files: "Import and export",
};
/** A burst of other people's changes is read once. */
const SETTLE_MS = 200;

export function GraphLayout(): ReactNode {
  const key = useGraphKey();
  const query = useQuery(GraphSummaryDocument, { variables: { graph: key }, fetchPolicy: "cache-and-network" });
  const graph = query.data?.graph;
  const timer = useRef<number>(undefined);
  function onData(): void {
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      void refresh();
    }, SETTLE_MS);
  }
  useSubscription(GraphChangesDocument, graph ? { variables: { graph: key }, ignoreResults: true, onData } : skipToken);

  if (graph === null)
    return (
      <main>
        <Empty title={`There is no graph “${key}”`}>
          <Link to="/">See all graphs</Link>
        </Empty>
      </main>
    );
  if (!graph)
    return (
      <main className="page">
        <Pending of={query} />
      </main>
    );
  const waiting = graph.reviewQueue.totalCount;
  return (
    <div className="workspace">
      <nav aria-label="Graph">
        <p>
          <strong>{key}</strong>
          <small>{counted(graph.conceptCount, "concept")}</small>
        </p>
        {Object.entries(PAGES).map(([page, title]) => (
          <NavLink key={page} to={page}>
            {title}
            {page === "review" && waiting > 0 && <span className="badge">{waiting.toLocaleString()}</span>}
          </NavLink>
        ))}
      </nav>
      <Outlet key={key} />
    </div>
  );
}
