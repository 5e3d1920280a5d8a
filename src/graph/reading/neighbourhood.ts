// What is within a few steps of a concept or an entity, found a level at a time.
import { inTurns, unique } from "../../common/collections.js";
import type { LinkKind } from "../../common/concept-properties.js";
import type { Entity } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import { type End, LINK_LISTS, type NeighbourLink } from "./neighbour-links.js";
import type { Taxonomy } from "./taxonomy.js";

export type Neighbour = { type: "Concept"; row: Concept } | { type: "Entity"; row: Entity };

export interface Reach {
  depth: number;
  /** The most links. Each brings at most one node. */
  limit: number;
  kinds: readonly LinkKind[];
}

export interface Neighbourhood {
  /** The centre first, and then by distance. */
  nodes: Neighbour[];
  links: NeighbourLink[];
  isCutShort: boolean;
}

const keyOfEnd = ({ type, id }: End): string => `${type} ${id}`;
const keyOfLink = ({ kind, type, from, to }: NeighbourLink): string => `${kind} ${from.id} ${to.id} ${type}`;

export async function neighbourhoodOf(taxonomy: Taxonomy, centre: Neighbour, reach: Reach): Promise<Neighbourhood> {
  const { depth, limit } = reach;
  const lists = unique(reach.kinds).flatMap((kind) => LINK_LISTS[kind]);
  const nodes = new Map([[keyOfEnd({ type: centre.type, id: centre.row.id }), centre]]);
  const links = new Map<string, NeighbourLink>();
  let level = [centre];
  let isCutShort = false;
  for (let step = 1; step <= depth && level.length > 0 && !isCutShort; step++) {
    const frontier = {
      concepts: level.flatMap(({ type, row }) => (type === "Concept" ? row : [])),
      entityIds: level.flatMap(({ type, row }) => (type === "Entity" ? row.id : [])),
    };
    // A list also has the links that led here. One more than the limit still shows whether any is left out.
    const found = await Promise.all(lists.map((list) => list(taxonomy, frontier, limit + 1)));
    const fresh = found.map((list) => list.filter((link) => !links.has(keyOfLink(link))));
    const offered = [...new Map(inTurns(fresh).map((link) => [keyOfLink(link), link]))];
    const taken = offered.slice(0, limit - links.size);
    isCutShort = taken.length < offered.length;

    const ends = new Map(taken.flatMap(([, { from, to }]) => [from, to]).map((end) => [keyOfEnd(end), end]));
    const newEnds = [...ends].filter(([key]) => !nodes.has(key));
    const reached = await Promise.all(newEnds.map(([, end]) => neighbourAt(taxonomy, end)));
    for (const [index, node] of reached.entries()) if (node) nodes.set(newEnds[index][0], node);
    // A write between two statements can have taken an end away.
    for (const [key, link] of taken)
      if (nodes.has(keyOfEnd(link.from)) && nodes.has(keyOfEnd(link.to))) links.set(key, link);
    level = reached.filter((node) => node !== null);
  }
  return { nodes: [...nodes.values()], links: [...links.values()], isCutShort };
}

async function neighbourAt(taxonomy: Taxonomy, { type, id }: End): Promise<Neighbour | null> {
  if (type === "Concept") {
    const row = await taxonomy.concept(id);
    return row && { type, row };
  }
  const row = await taxonomy.reads.row<Entity>("entities", id);
  return row && { type, row };
}
