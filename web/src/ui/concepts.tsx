import type { ReactNode } from "react";
import { Link } from "react-router";
import type { NamedFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";

export function ConceptLink({ concept }: { concept: NamedFragment }): ReactNode {
  return <Link to={graphPath(useGraphKey(), `browse/${concept.id}`)}>{concept.label}</Link>;
}

export function Breadcrumbs({ path }: { path: NamedFragment[] }): ReactNode {
  return (
    <ol className="crumbs">
      {path.map((concept) => (
        <li key={concept.id}>
          <ConceptLink concept={concept} />
        </li>
      ))}
    </ol>
  );
}

export function pathText(path: NamedFragment[]): string {
  return path.map(({ label }) => label).join(" › ");
}
