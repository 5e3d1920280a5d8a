import type { ReactNode } from "react";
import type { ConceptDetailsFragment } from "../api/generated/graphql";
import { ConceptLink, namerAmong } from "../ui/concepts";

/** The parents to the left and the children to the right, or above and below where there is no room. */
export function Neighbourhood({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const { label, parents, children, childCount } = concept;
  const unshown = childCount - children.nodes.length;
  const nameOfChild = namerAmong(children.nodes, (child) => child.label);
  return (
    <div className="neighbourhood" role="group" aria-label="Parents and children">
      {parents.nodes.length > 0 && (
        <ul className="parents" aria-label="Parents">
          {parents.nodes.map((parent) => (
            <li key={parent.id}>
              <span>
                <ConceptLink concept={parent} /> {parent.deprecated && <span className="badge warn">deprecated</span>}
              </span>
            </li>
          ))}
        </ul>
      )}
      <p className="self">{label}</p>
      {childCount > 0 && (
        <ul className="children" aria-label="Children">
          {children.nodes.map((child) => (
            <li key={child.id}>
              <span>
                <ConceptLink concept={{ id: child.id, label: nameOfChild(child, child) }} />
              </span>
            </li>
          ))}
          {unshown > 0 && (
            <li>
              <span className="rest">and {unshown.toLocaleString()} more</span>
            </li>
          )}
        </ul>
      )}
    </div>
  );
}
