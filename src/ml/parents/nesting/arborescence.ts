// The best tree that a set of possible parents allows, by the method of Chu, Liu and Edmonds.
import { range } from "../../../common/collections.js";

/** The parent of the nodes at the top. */
export const TOP = -1;

export interface Arc {
  parent: number;
  weight: number;
}

/** A node, or a cycle of them that has been drawn together into one. */
interface Group {
  /** The arcs that enter it, each weighed against the arcs of cycles that it would displace. */
  arcs: (Arc & { child: number })[];
  best?: Group["arcs"][number];
  /** The cycle that it has been drawn into. */
  within?: Group;
}

/**
 * Each node's parent, so that there is no cycle and the weights have the highest sum. Every node must have an arc from
 * `TOP`, however poor, so that some tree exists.
 */
export function bestTree(arcsByNode: readonly (readonly Arc[])[]): number[] {
  const groups = arcsByNode.map((arcs, child): Group => ({ arcs: arcs.map((arc) => ({ ...arc, child })) }));
  const outermost = (node: number): Group | undefined => {
    let group = node === TOP ? undefined : groups[node];
    while (group?.within) group = group.within;
    return group;
  };

  const rooted = new Set<Group>();
  for (const start of range(arcsByNode.length)) {
    // Follow the best arcs upward, until they reach the top or come round again.
    const trail: Group[] = [];
    let group = outermost(start);
    while (group && !rooted.has(group)) {
      if (trail.includes(group)) {
        const cycle = trail.splice(trail.indexOf(group));
        group = drawTogether(cycle);
        groups.push(group);
      }
      group.arcs = group.arcs.filter(({ parent }) => outermost(parent) !== group);
      group.best = group.arcs.reduce((best, arc) => (arc.weight > best.weight ? arc : best));
      trail.push(group);
      group = outermost(group.best.parent);
    }
    for (const visited of trail) rooted.add(visited);
  }

  // From the outside in, each group keeps its best arc, unless an arc from further out enters it.
  const parents = new Array<number>(arcsByNode.length);
  const entered = new Set<Group>();
  for (const group of groups.toReversed()) {
    if (entered.has(group) || !group.best) continue;
    parents[group.best.child] = group.best.parent;
    for (let inner = groups[group.best.child]; inner !== group; inner = inner.within as Group) entered.add(inner);
  }
  return parents;
}

function drawTogether(members: Group[]): Group {
  const arcs = members.flatMap(({ arcs, best }) =>
    arcs.map((arc) => ({ ...arc, weight: arc.weight - (best?.weight ?? 0) })),
  );
  const group = { arcs };
  for (const member of members) member.within = group;
  return group;
}
