// Where a path is the key, renaming or moving a level gives it and all below it new keys, and so copies its branch.
import { append } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import { giveWay } from "../../processes/turns.js";
import { edgesOfGraph, labelOfRecord } from "./import-edges.js";
import type { StoredConcept } from "./import-scope.js";
import type { Writer } from "../write.js";

/** A label such as "Other", which is under more concepts than this, tells none of them apart. */
const MAX_PARENTS_OF_LABEL = 20;

interface Comparison {
  records: ConceptRecord[];
  created: ConceptRecord[];
  stored: StoredConcept[];
  absent: StoredConcept[];
}

/** Warns of each new concept that has the children of one that the file lacks. Call it before anything is written. */
export async function pointOutRenames(
  writer: Writer,
  comparison: Comparison,
  prune: boolean,
  warnings: Warnings,
): Promise<void> {
  if (comparison.created.length === 0 || comparison.absent.length === 0) return;
  const originals = await findOriginals(writer, comparison);
  const outcome = prune
    ? "the old branch is removed, with all that is attached to it, and a copy takes its place"
    : "its branch is copied, and the old one stays";
  for (const record of comparison.created) {
    const original = originals.get(record.key);
    if (!original || record.parents.some(({ key }) => originals.has(key))) continue;
    warnings.note(
      record.line,
      `${quoted(record.key)} is new, but has the children of ${quoted(original.key)}, which the file lacks. If it was renamed ` +
        `or moved, ${outcome}. To keep one branch, make that change in the console or in a csv export, which has ids.`,
    );
  }
}

/** By a new concept's key: the absent one with which it shares at least half of the labels of their children. */
async function findOriginals(
  writer: Writer,
  { records, created, stored, absent }: Comparison,
): Promise<Map<string, StoredConcept>> {
  const newKeys = new Set(created.map(({ key }) => key));
  const newChildLabels = new Map<string, string[]>();
  for (const record of records) {
    for (const { key } of record.parents) if (newKeys.has(key)) append(newChildLabels, key, labelOfRecord(record));
  }
  const originals = new Map<string, StoredConcept>();
  if (newChildLabels.size === 0) return originals;

  const labels = new Map(stored.map(({ id, label }) => [id, label]));
  const absentById = new Map(absent.map((concept) => [concept.id, concept]));
  const absentAboveLabel = new Map<string | undefined, StoredConcept[]>();
  const childCounts = new Map<StoredConcept, number>();
  for (const { parentId, childId } of await edgesOfGraph(writer)) {
    const parent = absentById.get(parentId);
    if (!parent) continue;
    append(absentAboveLabel, labels.get(childId), parent);
    childCounts.set(parent, (childCounts.get(parent) ?? 0) + 1);
  }

  for (const [key, childLabels] of newChildLabels) {
    await giveWay();
    const sharedCounts = new Map<StoredConcept, number>();
    for (const label of new Set(childLabels)) {
      const parents = absentAboveLabel.get(label) ?? [];
      if (parents.length > MAX_PARENTS_OF_LABEL) continue;
      for (const parent of parents) sharedCounts.set(parent, (sharedCounts.get(parent) ?? 0) + 1);
    }
    const best = Array.from(sharedCounts, ([parent, shared]) => ({ parent, shared }))
      .filter(({ parent, shared }) => shared >= Math.max(childLabels.length, childCounts.get(parent) ?? 0) / 2)
      .sort((a, b) => b.shared - a.shared)
      .at(0);
    if (best) originals.set(key, best.parent);
  }
  return originals;
}
