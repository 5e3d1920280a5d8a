import { type ReactNode, type RefObject, useMemo, useState } from "react";
import { Link } from "react-router";
import { graphPath } from "../api/routes";
import { ROW_HEIGHT_PX } from "../browse/tree-rows";
import { type Outline, type OutlineNode, trailOf } from "./outline";
import { OutlineTree } from "./OutlineTree";
import type { ReadCrosswalk } from "./progress";
import type { ShownConcept } from "./useCurrentConcept";
import { useFolds } from "./useFolds";

interface TargetTreeProps {
  crosswalk: ReadCrosswalk;
  outline: Outline;
  concept?: ShownConcept;
  picked?: OutlineNode;
  scroller: RefObject<HTMLDivElement | null>;
  onPick: (node: OutlineNode) => void;
  onLeave: () => void;
}

/** Opens at the current concept's target, or else at its parent's. */
export function TargetTree(props: TargetTreeProps): ReactNode {
  const { crosswalk, outline, concept, picked, scroller, onPick, onLeave } = props;
  const { targetGraph, targetKeys } = crosswalk;
  const nodeOf = (key?: string | null): OutlineNode | undefined => (key == null ? undefined : outline.byKey.get(key));
  // With neither, it stays where it was.
  const [landmarkKey, setLandmarkKey] = useState<string>();
  const wanted = nodeOf(concept?.targetKey) ?? nodeOf(concept?.parents.nodes.at(0)?.mappings.at(0)?.targetKey);
  if (wanted && !picked && wanted.key !== landmarkKey) setLandmarkKey(wanted.key);
  const landmark = nodeOf(landmarkKey);

  const current = picked ?? nodeOf(concept?.targetKey);
  const opened = useMemo(() => new Set(trailOf(landmark)), [landmark]);
  const folds = useFolds(outline.nodes, { current, onMove: onPick, opened, view: landmarkKey ?? "" });
  const reached = useMemo(() => new Set(targetKeys), [targetKeys]);
  return (
    <section className="card side" aria-label={targetGraph}>
      <h2 className="clipped">
        <Link to={graphPath(targetGraph, current ? `browse/${current.id}` : "browse")}>{targetGraph}</Link>
      </h2>
      <OutlineTree
        label={`Concepts of ${targetGraph}`}
        scroller={scroller}
        rowHeight={ROW_HEIGHT_PX}
        current={current}
        landmark={landmark}
        onMove={onPick}
        keys={{ Escape: onLeave }}
        {...folds}
      >
        {({ key, label }) => (
          <>
            <span className="grow clipped" title={label}>
              {label}
            </span>
            {reached.has(key) && (
              <span className="mark mapped" role="img" aria-label="Mapped to" title="Something is mapped to it" />
            )}
          </>
        )}
      </OutlineTree>
    </section>
  );
}
