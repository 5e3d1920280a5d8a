import type { ReactNode } from "react";
import type { PlacementFragment } from "../api/generated/graphql";
import { Breadcrumbs, ConceptLink } from "../ui/concepts";

/** The term where it would stand: under the path to its parent, among the siblings that it most resembles. */
export function Placement({
  placement: { label, path, similarSiblings },
}: {
  placement: PlacementFragment;
}): ReactNode {
  return (
    <div className="placement grow">
      {path.length > 0 ? <Breadcrumbs path={path} /> : <span className="muted">The parent has been deleted.</span>}
      <ul>
        <li>
          <mark>{label}</mark>
        </li>
        {similarSiblings.map((sibling) => (
          <li key={sibling.id}>
            <ConceptLink concept={sibling} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Duplicates({ placement }: { placement?: PlacementFragment }): ReactNode {
  return placement?.likelyDuplicates.map((concept) => (
    <p key={concept.id} className="notice">
      The graph already has <ConceptLink concept={concept} />. This may be a duplicate.
    </p>
  ));
}
