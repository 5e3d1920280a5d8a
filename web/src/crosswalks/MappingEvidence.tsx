import type { ReactNode } from "react";
import { Link } from "react-router";
import { crosswalkPath, useGraphKey } from "../api/routes";
import type { QueuedMapping } from "../review/words";
import { pathText } from "../ui/concepts";
import { REPLACING } from "./relations";

/** Both ends of a suggested mapping, for the review queue. */
export function MappingEvidence({ item }: { item: QueuedMapping }): ReactNode {
  const graph = useGraphKey();
  const { concept, path, targetGraph, targetPath, replaces, review } = item;
  return (
    <>
      <dl className="texts properties">
        <dt>{graph}</dt>
        <dd>
          {pathText(path)}
          {concept?.definition && <small>{concept.definition}</small>}
        </dd>
        <dt>{targetGraph}</dt>
        <dd>{pathText(targetPath) || "Nothing"}</dd>
      </dl>
      {replaces && review?.status === "PENDING" && <p className="notice">{REPLACING}</p>}
      {concept && (
        <p>
          <Link to={`${crosswalkPath(graph, targetGraph)}?concept=${encodeURIComponent(concept.key)}`}>
            See both trees
          </Link>
        </p>
      )}
    </>
  );
}
