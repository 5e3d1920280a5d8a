import { createHash } from "node:crypto";
import type { Concept } from "../concepts.js";
import { treeOf, type TreeRequest } from "./navigation.js";
import { TOP } from "./snapshot.js";
import type { Taxonomy } from "./taxonomy.js";

export interface OutlineEntry {
  concept: Concept;
  depth: number;
}

/** Every concept in use, in the order of the tree. One with several parents stands under that nearest to the top. */
export async function outlineOf(
  taxonomy: Taxonomy,
  request: Pick<TreeRequest, "languages" | "charge">,
): Promise<OutlineEntry[]> {
  const roots = await treeOf(taxonomy, { ...request, parentId: TOP, depth: Infinity, isOnceEach: true });
  const outline: OutlineEntry[] = [];
  // A stack of its own, since a taxonomy can be deeper than the call stack.
  const pending = roots.toReversed().map((entry) => ({ ...entry, depth: 0 }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { concept, children, depth } = next;
    outline.push({ concept, depth });
    for (const child of children.toReversed()) pending.push({ ...child, depth: depth + 1 });
  }
  return outline;
}

export function outlineDigest(outline: readonly OutlineEntry[]): string {
  const shown = outline.map(({ concept: { id, key, label }, depth }) => [id, key, label, depth]);
  return createHash("sha256").update(JSON.stringify(shown)).digest("base64url");
}
