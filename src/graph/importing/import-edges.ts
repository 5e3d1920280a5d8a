import { chunks, groupBy } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { readAll, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import type { Coverage } from "../../formats/taxonomy/reading.js";
import { optionName } from "../../formats/wording.js";
import { giveWay } from "../../processes/turns.js";
import { cycleClosers } from "../acyclic.js";
import { deleteEdges, insertEdges, type Link } from "../edges.js";
import type { ImportRules, ImportScope } from "./import-scope.js";
import type { Writer } from "../write.js";

const MIN_UNKNOWN_PARENTS = 2;

interface FileLink extends Link {
  child: ConceptRecord;
  parent: ConceptRecord["parents"][number];
}

export interface EdgeImport {
  records: ConceptRecord[];
  /** By key, of every concept of the graph. */
  ids: Map<string, number>;
  /** Parents that the file could not have named. The edges to them stay. */
  uncoveredParentIds: Set<number>;
  parentCoverage: Coverage["parents"];
  /** Its columns may have been misread. */
  isSheet: boolean;
  scope: ImportScope;
  rules: ImportRules;
  warnings: Warnings;
}

export function edgesOfGraph({ tx, graph }: Writer): Promise<Link[]> {
  return readAll<Link>(tx, sql`SELECT parent_id, child_id FROM edges WHERE graph_id = ${graph.id}`);
}

/** A branch or a file with slips lacks a few parents. One that lacks most was misread, and would come out flat. */
function checkMostParentsKnown(records: ConceptRecord[], ids: Map<string, number>): void {
  const parents = new Set(records.flatMap((record) => record.parents.map(({ key }) => key)));
  const unknown = [...parents].filter((key) => !ids.has(key));
  if (unknown.length < MIN_UNKNOWN_PARENTS || unknown.length * 2 <= parents.size) return;
  throw new Refusal(
    "INVALID",
    `${unknown.length} of the ${parents.size} parents, such as ${quoted(unknown[0])}, are in neither the file nor the graph. ` +
      `Import them first, or say which columns hold the ids and the parents with ${optionName("columns")}.`,
  );
}

/**
 * Adds a file's edges. Those that the graph has above the file's concepts, and the file does not, are replaced if that
 * is asked for, and are otherwise missing from it.
 */
export async function importEdges(
  writer: Writer,
  { records, ids, uncoveredParentIds, parentCoverage, isSheet, scope, rules, warnings }: EdgeImport,
): Promise<{ changedIds: number[]; missing: number }> {
  if (parentCoverage === "none") return { changedIds: [], missing: 0 };
  if (isSheet) checkMostParentsKnown(records, ids);
  const existing = await edgesOfGraph(writer);
  const existingAbove = groupBy(existing, ({ childId }) => childId);
  const idsWithFlaws = new Set<number>();
  const skip = ({ child, childId, parent }: FileLink, problem: string): void => {
    idsWithFlaws.add(childId);
    warnings.flaw(parent.line, `${named(child)} ${problem}.`, "That link is left out.");
  };

  const links: FileLink[] = [];
  const unlisted: Link[] = [];
  const toRemove = new Set<Link>();
  for (const child of records) {
    await giveWay();
    const childId = ids.get(child.key) ?? 0;
    const stored = existingAbove.get(childId) ?? [];
    if (parentCoverage === "guessed" && stored.length > 0) continue;
    const listed = new Set<number>();
    for (const parent of child.parents) {
      const link = { child, parent, childId, parentId: ids.get(parent.key) ?? 0 };
      if (!link.parentId)
        skip(link, `has the parent ${quoted(parent.key)}, which is in neither the file nor the graph`);
      else if (link.parentId === childId) skip(link, "is its own parent");
      else if (!listed.has(link.parentId) && !stored.some(({ parentId }) => parentId === link.parentId))
        links.push(link);
      listed.add(link.parentId);
    }
    for (const link of stored) {
      if (listed.has(link.parentId) || uncoveredParentIds.has(link.parentId)) continue;
      unlisted.push(link);
      if (rules.prune || (rules.parents === "replace" && scope.places(child))) toRemove.add(link);
    }
  }

  // Cycles are judged without the edges that are to be removed, so that an edge can be turned round.
  links.sort((a, b) => (a.parent.line ?? 0) - (b.parent.line ?? 0));
  await giveWay();
  const staying = existing.filter((link) => !toRemove.has(link));
  const closers = cycleClosers(staying, links);
  for (const link of closers) skip(link, `under ${quoted(link.parent.key)} would close a cycle`);
  const added = links.filter((link) => !closers.has(link));

  // A mistyped parent, or a move upstream that closes a cycle here, must not cost a concept the place that it has.
  const toSpare =
    rules.prune && !rules.isMerged ? [] : [...toRemove].filter(({ childId }) => idsWithFlaws.has(childId));
  if (toSpare.length > 0) {
    const impossible = cycleClosers([...staying, ...added], toSpare);
    for (const link of toSpare) if (!impossible.has(link)) toRemove.delete(link);
  }

  const removed = [...toRemove];
  for (const batch of chunks(removed, ROWS_PER_STATEMENT)) await deleteEdges(writer, batch);
  for (const batch of chunks(added, ROWS_PER_STATEMENT)) {
    await insertEdges(
      writer,
      batch.map(({ parentId, childId }) => ({ parentId, childId, origin: "IMPORTED" })),
    );
  }
  return {
    changedIds: [...added, ...removed].map(({ childId }) => childId),
    missing: rules.prune ? unlisted.length : unlisted.length - removed.length,
  };
}

export function labelOfRecord({ key, texts }: ConceptRecord): string {
  return texts.find(({ kind }) => kind === "PREFERRED_LABEL")?.value ?? key;
}

function named(record: ConceptRecord): string {
  const label = labelOfRecord(record);
  return label === record.key ? quoted(label) : `${quoted(record.key)} (${quoted(label)})`;
}
