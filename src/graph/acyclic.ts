import { groupBy, reachable } from "../common/collections.js";
import type { Link } from "./edges.js";

const END_OF_LIST = -1;

/** The added links that close a cycle, when they are added in order to the existing ones, which have none. */
export function cycleClosers<T extends Link>(existing: readonly Link[], added: readonly T[]): Set<T> {
  // Searching for each link is slow in a deep graph, so first set aside all that cannot be on any cycle.
  const peeledFromRoots = peel([...existing, ...added], "parentId", "childId");
  const suspects = new Set(peel(peeledFromRoots, "childId", "parentId"));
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
  // Each concept's links are a list threaded through one array, since a million small arrays would stall the server.
  const firstOut = new Map<number, number>();
  const nextOut = new Int32Array(links.length);
  const enteringCounts = new Map<number, number>();
  links.forEach((link, index) => {
    nextOut[index] = firstOut.get(link[from]) ?? END_OF_LIST;
    firstOut.set(link[from], index);
    enteringCounts.set(link[to], (enteringCounts.get(link[to]) ?? 0) + 1);
  });
  const free = [...firstOut.keys()].filter((id) => !enteringCounts.has(id));
  for (const id of free) {
    for (let index = firstOut.get(id) ?? END_OF_LIST; index !== END_OF_LIST; index = nextOut[index]) {
      const target = links[index][to];
      const left = (enteringCounts.get(target) ?? 0) - 1;
      enteringCounts.set(target, left);
      if (left === 0) free.push(target);
    }
  }
  return links.filter((link) => enteringCounts.get(link[from]));
}
