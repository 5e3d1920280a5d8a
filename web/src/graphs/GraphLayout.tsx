import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link, NavLink, Outlet } from "react-router";
import { useAccess } from "../api/access";
import { GraphSummaryDocument } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import { counted } from "../ui/format";
import { Empty, Pending } from "../ui/states";
import { AwaitGraph, FollowChanges } from "./FollowChanges";

const PAGES = {
  browse: "Browse",
  entities: "Entities",
  documents: "Documents",
  place: "Place",
  classify: "Classify",
  extract: "Extract",
  expand: "Expand",
  crosswalks: "Crosswalks",
  review: "Review",
  models: "Models",
  attributes: "Attributes",
  quality: "Quality",
  releases: "Releases",
  history: "History",
  files: "Import and export",
};

export function GraphLayout(): ReactNode {
  const key = useGraphKey();
  const query = useQuery(GraphSummaryDocument, { variables: { graph: key }, fetchPolicy: "cache-and-network" });
  const { canEdit } = useAccess();
  const graph = query.data?.graph;

  if (graph === null)
    return (
      <main>
        <Empty title={`There is no graph “${key}”`}>
          <Link to="/">See all graphs</Link>
        </Empty>
        <AwaitGraph />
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
            {page === "files" && !canEdit ? "Export" : title}
            {page === "review" && waiting > 0 && <span className="badge">{waiting.toLocaleString()}</span>}
          </NavLink>
        ))}
      </nav>
      <FollowChanges key={graph.id} graph={key} revision={graph.revision} />
      <Outlet key={key} />
    </div>
  );
}
