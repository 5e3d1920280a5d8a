import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphPath, useGraphKey } from "../api/routes";
import { counted } from "../ui/format";
import type { Scene } from "./scene";

/** The picture in words. */
export function LinkList({ scene: { figures, links } }: { scene: Scene }): ReactNode {
  const graph = useGraphKey();
  return (
    <details>
      <summary>{counted(links.length, "link")} as a list</summary>
      <ul className="link-list" aria-label="The picture’s links">
        {links.map(({ near, words, far }, index) => (
          <li key={index}>
            <bdi>{figures[near].name}</bdi> <span className="muted">{words}</span>{" "}
            <Link to={graphPath(graph, figures[far].page)}>
              <bdi>{figures[far].name}</bdi>
            </Link>{" "}
            {figures[far].isDeprecated && <span className="badge warn">deprecated</span>}
          </li>
        ))}
      </ul>
    </details>
  );
}
