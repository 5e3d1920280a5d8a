import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Failure, Loading } from "../ui/states";
import type { Drawing } from "./drawing";
import type { Figure, Scene } from "./scene";

const ZOOM_STEP = 1.4;
/** Cytoscape adds an inline style, which the console's policy forbids, unless it finds an element with this id. */
const STYLESHEET_ID = "__________cytoscape_stylesheet";
const NOT_LOADED = { message: "The picture could not be loaded. Reload the page, or use the list below." };

export function Canvas({ scene, onOpen }: { scene: Scene; onOpen: (figure: Figure) => void }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Drawing | "failed">();
  const open = useEffectEvent(onOpen);
  // Every change to the graph reads the scene again. One that is the same keeps its zoom, and what was dragged.
  const sceneText = JSON.stringify(scene);
  useEffect(() => {
    const ended = new AbortController();
    import("./drawing")
      .then(({ draw }) => {
        if (container.current && !ended.signal.aborted)
          setDrawing(draw(container.current, JSON.parse(sceneText) as Scene, open, ended.signal));
      })
      .catch(() => setDrawing("failed"));
    return () => ended.abort();
  }, [sceneText]);

  if (drawing === "failed") return <Failure error={NOT_LOADED} />;
  return (
    <div className="picture">
      <div
        ref={container}
        id={STYLESHEET_ID}
        role="img"
        aria-label={`The graph around ${scene.figures[0].name}. Its links are listed below.`}
        aria-busy={!drawing}
      />
      {!drawing && <Loading>Drawing…</Loading>}
      <div className="row">
        <ul className="legend grow" aria-hidden>
          <li className="concept">Concept</li>
          <li className="entity">Entity</li>
          {scene.links.some(({ isBranch }) => !isBranch) && (
            <li className="across">Point at an end to read the link</li>
          )}
        </ul>
        <button aria-label="Zoom in" onClick={() => drawing?.zoomBy(ZOOM_STEP)}>
          +
        </button>
        <button aria-label="Zoom out" onClick={() => drawing?.zoomBy(1 / ZOOM_STEP)}>
          −
        </button>
        <button onClick={() => drawing?.fit()}>Fit</button>
      </div>
    </div>
  );
}
