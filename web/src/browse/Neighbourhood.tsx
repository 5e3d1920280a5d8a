import type { ReactNode } from "react";
import { Link } from "react-router";
import type { ConceptDetailsFragment } from "../api/generated/graphql";
import { graphPath, useGraphKey } from "../api/routes";
import { shortened } from "../ui/format";

const BOX = { width: 210, height: 28, gapX: 60, gapY: 8 };

type Box = { id?: string; label: string };

/** The parents to the left, and the children to the right. */
export function Neighbourhood({ concept }: { concept: ConceptDetailsFragment }): ReactNode {
  const graph = useGraphKey();
  const unshown = concept.childCount - concept.children.nodes.length;
  const columns: Box[][] = [
    concept.parents.nodes,
    [{ label: concept.label }],
    [...concept.children.nodes, ...(unshown > 0 ? [{ label: `and ${unshown} more` }] : [])],
  ];
  const step = BOX.height + BOX.gapY;
  const height = step * Math.max(...columns.map(({ length }) => length));
  const left = (column: number): number => 1 + column * (BOX.width + BOX.gapX);

  return (
    <svg
      className="neighbourhood"
      viewBox={`0 0 ${left(3) - BOX.gapX + 1} ${height}`}
      role="group"
      aria-label="Parents and children"
    >
      {columns.flatMap((boxes, column) =>
        boxes.map(({ id, label }, row) => {
          const [x, y] = [left(column), height / 2 + step * (row - (boxes.length - 1) / 2)];
          const [from, to] = column === 0 ? [x + BOX.width, left(1)] : [x, left(1) + BOX.width];
          const box = (
            <g className={column === 1 ? "self" : id ? "other" : "rest"}>
              <title>{label}</title>
              <rect x={x} y={y - BOX.height / 2} width={BOX.width} height={BOX.height} rx="7" />
              <text x={x + BOX.width / 2} y={y}>
                {shortened(label, /[\u3000-\u9fff]/.test(label) ? 15 : 29)}
              </text>
            </g>
          );
          return (
            <g key={`${column} ${row}`}>
              {column !== 1 && (
                <path
                  d={`M${from} ${y}C${(from + to) / 2} ${y} ${(from + to) / 2} ${height / 2} ${to} ${height / 2}`}
                />
              )}
              {id ? <Link to={graphPath(graph, `browse/${id}`)}>{box}</Link> : box}
            </g>
          );
        }),
      )}
    </svg>
  );
}
