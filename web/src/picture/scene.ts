import type { AroundFragment, LinkKind } from "../api/generated/graphql";
import { nameOf } from "../ui/concepts";

const KINDS: LinkKind[] = ["PARENT", "MEMBERSHIP", "CONCEPT_RELATION", "ENTITY_RELATION"];

export interface Figure {
  id: string;
  name: string;
  kind: "concept" | "entity";
  isDeprecated: boolean;
  /** Its page, within the graph's. */
  page: string;
}

/** A link, as it reads from the end that is nearer to the centre. Its ends are positions among the figures. */
export interface Line {
  kind: LinkKind;
  near: number;
  words: string;
  far: number;
  /** Whether it is the one by which its far end was reached. */
  isBranch: boolean;
}

/** What the picture and its list both show. The first figure is the centre. */
export interface Scene {
  figures: Figure[];
  links: Line[];
}

export function sceneOf({ nodes, links }: AroundFragment): Scene {
  const figures = nodes.flatMap((node): Figure | [] => {
    const { id } = node;
    if (node.__typename === "Concept")
      return { id, name: nameOf(node), kind: "concept", isDeprecated: node.deprecated, page: `browse/${id}` };
    if (node.__typename === "Entity")
      return { id, name: node.name, kind: "entity", isDeprecated: false, page: `entities/${id}` };
    return [];
  });
  const positions = new Map(figures.map(({ id }, index) => [id, index]));
  const lines = links
    .map(({ kind, fromId, type, toId, inverse }) => {
      const [from = 0, to = 0] = [positions.get(fromId), positions.get(toId)];
      return from < to ? { kind, near: from, words: type, far: to } : { kind, near: to, words: inverse, far: from };
    })
    .map((line, index, all) => ({ ...line, isBranch: all.findIndex(({ far }) => far === line.far) === index }))
    .sort(
      (a, b) =>
        a.near - b.near ||
        KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
        a.words.localeCompare(b.words) ||
        figures[a.far].name.localeCompare(figures[b.far].name),
    );
  return { figures, links: lines };
}
