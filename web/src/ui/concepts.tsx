import type { ReactNode } from "react";
import { Link } from "react-router";
import type { NamedFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";

type Nameable = Pick<NamedFragment, "label"> & Partial<Pick<NamedFragment, "qualifier">>;

/** A concept's name wherever it stands without its path: "Chairs", or "Chairs (Garden)" if another has that label. */
export function nameOf({ label, qualifier }: Nameable): string {
  return qualifier ? `${label} (${qualifier})` : label;
}

export function namesOf(concepts: Nameable[]): string {
  return new Intl.ListFormat("en").format(concepts.map((concept) => `“${nameOf(concept)}”`));
}

/** Names the concepts of a list that shows where each one is. Only rows that would look the same get a qualifier. */
export function namerAmong<Row>(rows: Row[], looksOf: (row: Row) => string): (row: Row, concept: Nameable) => string {
  const counts = new Map<string, number>();
  for (const looks of rows.map(looksOf)) counts.set(looks, (counts.get(looks) ?? 0) + 1);
  return (row, concept) => (counts.get(looksOf(row)) === 1 ? concept.label : nameOf(concept));
}

export function ConceptLink({ concept }: { concept: Nameable & { id: string } }): ReactNode {
  return <Link to={graphPath(useGraphKey(), `browse/${concept.id}`)}>{nameOf(concept)}</Link>;
}

export function Breadcrumbs({ path }: { path: NamedFragment[] }): ReactNode {
  return (
    <ol className="crumbs">
      {path.map(({ id, label }) => (
        <li key={id}>
          <ConceptLink concept={{ id, label }} />
        </li>
      ))}
    </ol>
  );
}

export function pathText(path: Nameable[]): string {
  return path.map(({ label }) => label).join(" › ");
}
