import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { PictureDocument } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { useLiveQuery } from "../api/useLiveQuery";
import { counted } from "../ui/format";
import { Pending } from "../ui/states";
import { Canvas } from "./Canvas";
import { LinkList } from "./LinkList";
import { type Figure, sceneOf } from "./scene";

/** About as many links as can still be read. */
const LINKS_PER_STEP = 24;
const DEPTHS = [1, 2, 3];

// These outlive a page, so that a person can walk from one picture to the next.
const chosenDepth = makeVar(1);
const chosenToShow = makeVar<boolean | undefined>(undefined);

/** The graph around a concept or an entity. Nothing is read or loaded until it is shown. */
export function Picture({ id, isShownAtFirst = false }: { id: string; isShownAtFirst?: boolean }): ReactNode {
  const isShown = useReactiveVar(chosenToShow) ?? isShownAtFirst;
  const depth = useReactiveVar(chosenDepth);
  return (
    <section className="card stack" aria-label="Picture">
      <div className="row">
        <h2 className="grow">Picture</h2>
        {isShown && (
          <select aria-label="Reach" value={depth} onChange={({ target }) => chosenDepth(Number(target.value))}>
            {DEPTHS.map((steps) => (
              <option key={steps} value={steps}>
                Within {counted(steps, "step")}
              </option>
            ))}
          </select>
        )}
        <button onClick={() => chosenToShow(!isShown)}>{isShown ? "Hide the picture" : "Show the picture"}</button>
      </div>
      {isShown && <Around id={id} depth={depth} />}
    </section>
  );
}

function Around({ id, depth }: { id: string; depth: number }): ReactNode {
  const graph = useGraphKey();
  const navigate = useNavigate();
  const query = useLiveQuery(PictureDocument, { id, depth, limit: LINKS_PER_STEP * depth });
  const node = query.data?.node;
  if (!node || !("neighbourhood" in node)) return <Pending of={query} />;
  const scene = sceneOf(node.neighbourhood);
  if (scene.links.length === 0) return <p className="muted">Nothing is linked to it yet.</p>;

  function open({ page }: Figure): void {
    chosenToShow(true);
    void navigate(graphPath(graph, page));
  }
  return (
    <>
      <Canvas scene={scene} onOpen={open} />
      {node.neighbourhood.isCutShort && (
        <p className="muted">
          There is more than fits. These are the nearest {counted(scene.links.length, "link")}, with some of each kind.
        </p>
      )}
      <LinkList scene={scene} />
    </>
  );
}
