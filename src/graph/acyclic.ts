import { groupBy, reachable } from "../common/collections.js";
import type { Link } from "./edges.js";

/** The added links that close a cycle, when they are added in order to the existing ones, which have none. */
export function cycleClosers<T extends Link>(existing: readonly Link[], added: readonly T[]): Set<T> {
  // Searching for each link is slow in a deep graph, so first set aside all that cannot be on any cycle.
  const suspects = new Set(peel(peel([...existing, ...added], "parentId", "childId"), "childId", "parentId"));
  const parents = groupBy<Link, number>(
    existing.filter((link) => suspects.has(link)),
    (link) => link.childId,
  );
  const hasChildren = new Set([...parents.values()].flat().map((link) => link.parentId));
  const closers = new Set<T>();
  for (const link of added.filter((candidate) => suspects.has(candidate))) {
    const above = (id: number): number[] => (parents.get(id) ?? []).map(({ parentId }) => parentId);
    if (hasChildren.has(link.childId) && reachable([link.parentId], above).has(link.childId)) {
      closers.add(link);
    } else {
      parents.set(link.childId, [...(parents.get(link.childId) ?? []), link]);
      hasChildren.add(link.parentId);
    }
  }
  return closers;
}

/** Repeatedly drops the links out of concepts that no link enters (Kahn's algorithm), and returns the rest. */
function peel(links: readonly Link[], from: keyof Link, to: keyof Link): Link[] {
  const outgoing = groupBy(links, (link) => link[from]);
  const entering = new Map<number, number>();
  for (const link of links) entering.set(link[to], (entering.get(link[to]) ?? 0) + 1);
  const free = [...outgoing.keys()].filter((id) => !entering.has(id));
  for (const id of free) {
    for (const link of outgoing.get(id) ?? []) {
      const left = (entering.get(link[to]) ?? 0) - 1;
      entering.set(link[to], left);
      if (left === 0) free.push(link[to]);
    }
    outgoing.delete(id);
  }
  return [...outgoing.values()].flat();
}
