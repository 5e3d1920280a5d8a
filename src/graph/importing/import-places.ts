// In a file with no ids, a concept's path is its key. But one that was renamed, moved or added here has another key.
import { randomUUID } from "node:crypto";
import { groupBy } from "../../common/collections.js";
import { distinctTexts } from "../../common/concept-texts.js";
import { readAll, sql } from "../../db/database.js";
import type { ConceptRecord } from "../../formats/records.js";
import { keyOfText } from "../../formats/taxonomy/path-tree.js";
import type { TaxonomyFile } from "../../formats/taxonomy/reading.js";
import { giveWay } from "../../processes/turns.js";
import { labelOfRecord } from "./import-edges.js";
import type { Writer } from "../write.js";

interface Place {
  key: string;
  label: string;
  parentKey: string | null;
}

const nameOf = (parentKey: string | null, label: string): string => `${parentKey ?? ""}\0${label}`;

/** Gives each record that goes by its path the key of the concept that is at that path now. */
export async function adoptKeysByPlace({ tx, graph }: Writer, file: TaxonomyFile): Promise<void> {
  if (graph.conceptCount === 0) return;
  const byPath = recordsKeyedByPath(file.records);
  if (byPath.every(({ parents }) => parents.length === 0)) return;
  const stored = await readAll<Place>(
    tx,
    sql`
      SELECT own.key, own.label, parent.key AS parent_key FROM concepts AS own
      LEFT JOIN edges ON edges.child_id = own.id LEFT JOIN concepts AS parent ON parent.id = edges.parent_id
      WHERE own.graph_id = ${graph.id} AND NOT own.deprecated`,
  );
  const places = groupBy(stored, ({ parentKey, label }) => nameOf(parentKey, label));
  const pathKeys = new Set(byPath.map(({ key }) => key));
  const ids = new Set(file.records.map(({ key }) => key).filter((key) => !pathKeys.has(key)));
  const keys = new Map<string, string>();
  const taken = new Set<string>();
  // The first round finds the whole paths that the graph has, so that no record takes one of those by its old key.
  for (const isLastRound of [false, true]) {
    for (const record of byPath) {
      await giveWay();
      const parent = record.parents.at(0)?.key;
      const parentKey = parent === undefined ? null : keys.get(parent);
      if (keys.has(record.key) || parentKey === undefined) continue;
      const found = places.get(nameOf(parentKey, labelOfRecord(record)))?.filter(({ key }) => !ids.has(key)) ?? [];
      const placed = found.length === 1 ? found[0] : found.find(({ key }) => key === record.key);
      if (!placed && !isLastRound) continue;
      const key = placed?.key ?? (taken.has(record.key) ? randomUUID() : record.key);
      keys.set(record.key, key);
      taken.add(key);
    }
  }
  if ([...keys].some(([given, key]) => given !== key))
    file.records = rekeyed(file.records, (given) => keys.get(given) ?? given);
}

/** Parents come before their children. */
function recordsKeyedByPath(records: readonly ConceptRecord[]): ConceptRecord[] {
  const below = groupBy(records, ({ parents }) => parents.at(0)?.key);
  const found = (below.get(undefined) ?? []).map((record) => ({ record, path: labelOfRecord(record) }));
  const keyed: ConceptRecord[] = [];
  for (const { record, path } of found) {
    if (record.key !== keyOfText(path)) continue;
    keyed.push(record);
    for (const child of below.get(record.key) ?? [])
      found.push({ record: child, path: `${path} > ${labelOfRecord(child)}` });
  }
  return keyed;
}

/** A concept with two parents has a record for each of its paths, and these become one. */
export function rekeyed(records: readonly ConceptRecord[], keyOf: (given: string) => string): ConceptRecord[] {
  const relinked = <Link extends { key: string }>(link: Link): Link => ({ ...link, key: keyOf(link.key) });
  return Array.from(
    groupBy(records, ({ key }) => keyOf(key)),
    ([key, same]) => ({
      ...same[0],
      key,
      replacedBy: same[0].replacedBy && keyOf(same[0].replacedBy),
      parents: same.flatMap(({ parents }) => parents.map(relinked)),
      texts: distinctTexts(
        same.flatMap(({ texts }) =>
          texts.map((text) => (text.kind === "RELATED" ? { ...text, value: keyOf(text.value) } : text)),
        ),
      ),
      attributes: same.some(({ attributes }) => attributes)
        ? same.flatMap(({ attributes = [] }) => attributes)
        : undefined,
      relations: same.some(({ relations }) => relations)
        ? same.flatMap(({ relations = [] }) => relations.map(relinked))
        : undefined,
    }),
  );
}
