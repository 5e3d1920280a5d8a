import { setImmediate as nextTurn } from "node:timers/promises";
import { chunks, groupBy } from "../common/collections.js";
import { quoted } from "../common/refusal.js";
import { readAll, ROWS_PER_STATEMENT, sql } from "../db/database.js";
import type { ConceptRecord, Warnings } from "../formats/records.js";
import { cycleClosers } from "./acyclic.js";
import { deleteEdges, insertEdges, type Link } from "./edges.js";
import type { Writer } from "./write.js";

interface FileLink extends Link {
  child: ConceptRecord;
  parent: ConceptRecord["parents"][number];
}

/** Adds a file's edges. Those that the graph has above the file's concepts, and the file does not, are missing from it. */
export async function importEdges(
  writer: Writer,
  records: ConceptRecord[],
  ids: Map<string, number>,
  warnings: Warnings,
  prune: boolean,
): Promise<{ changedIds: number[]; missing: number }> {
  const existing = await readAll<Link>(
    writer.tx,
    sql`SELECT parent_id, child_id FROM edges WHERE graph_id = ${writer.graph.id}`,
  );
  const existingAbove = groupBy(existing, ({ childId }) => childId);
  const skip = ({ child, parent }: FileLink, problem: string): void =>
    warnings.flaw(parent.line, `${named(child)} ${problem}.`, "That link is left out.");

  const [links, missing]: [FileLink[], Set<Link>] = [[], new Set()];
  for (const [index, child] of records.entries()) {
    if (index % ROWS_PER_STATEMENT === 0) await nextTurn();
    const childId = ids.get(child.key) ?? 0;
    const [stored, listed] = [existingAbove.get(childId) ?? [], new Set<number>()];
    for (const parent of child.parents) {
      const link = { child, parent, childId, parentId: ids.get(parent.key) ?? 0 };
      if (!link.parentId)
        skip(link, `has the parent ${quoted(parent.key)}, which is in neither the file nor the graph`);
      else if (link.parentId === childId) skip(link, "is its own parent");
      else if (!listed.has(link.parentId) && !stored.some(({ parentId }) => parentId === link.parentId))
        links.push(link);
      listed.add(link.parentId);
    }
    for (const link of stored) if (!listed.has(link.parentId)) missing.add(link);
  }

  const removed = prune ? [...missing] : [];
  for (const batch of chunks(removed, ROWS_PER_STATEMENT)) await deleteEdges(writer, batch);
  links.sort((a, b) => (a.parent.line ?? 0) - (b.parent.line ?? 0));
  await nextTurn();
  const closers = cycleClosers(prune ? existing.filter((link) => !missing.has(link)) : existing, links);
  for (const link of closers) skip(link, `under ${quoted(link.parent.key)} would close a cycle`);
  const added = links.filter((link) => !closers.has(link));
  for (const batch of chunks(added, ROWS_PER_STATEMENT)) {
    await insertEdges(
      writer,
      batch.map(({ parentId, childId }) => ({ parentId, childId, origin: "IMPORTED" })),
    );
  }
  return { changedIds: [...added, ...removed].map(({ childId }) => childId), missing: missing.size };
}

function named({ key, texts }: ConceptRecord): string {
  const label = texts.find(({ kind }) => kind === "PREFERRED_LABEL")?.value ?? key;
  return label === key ? quoted(key) : `${quoted(key)} (${quoted(label)})`;
}
