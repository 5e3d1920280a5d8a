// What differs between two revisions of a taxonomy. Only the concepts that were written in between are read.
import { groupBy, unique } from "../common/collections.js";
import type { ConceptMapping } from "../common/concept-mappings.js";
import { compareCodes, type Ordering } from "../common/paging.js";
import { type Queryable, queryRows, sql } from "../db/database.js";
import type { ExportedConcept } from "../formats/records.js";
import { allExportedConcepts, manualOrders, type Viewpoint } from "../graph/export-taxonomy.js";
import { type Difference, differencesOf, type Fact, factsOf, mappedGraphOf, mappingFacts } from "../graph/facts.js";
import { holdsKeys, namesAmong } from "../graph/named-concepts.js";
import { asOf } from "../graph/reading/as-of.js";
import { giveWay } from "../processes/turns.js";

/** In the order in which a diff lists them. */
export const DIFF_KINDS = [
  "ADDED",
  "REMOVED",
  "MERGED",
  "DEPRECATED",
  "REINSTATED",
  "RENAMED",
  "MOVED",
  "TEXTS_CHANGED",
  "ATTRIBUTES_CHANGED",
  "RELATIONS_CHANGED",
  "MAPPINGS_CHANGED",
  "SLUG_CHANGED",
  "REORDERED",
] as const;
export type DiffKind = (typeof DIFF_KINDS)[number];

/** One way in which one concept differs. */
export interface DiffEntry {
  kind: DiffKind;
  /** Null where the roots were reordered. */
  key: string | null;
  label: string | null;
  /** The key that a consumer is to use from now on. Null if there is none. */
  newKey: string | null;
  /** One that holds the keys of other concepts also has their labels. */
  differences: (Difference & { labelled?: Pick<Difference, "before" | "after"> })[];
}

export const DIFF_ORDER: Ordering<DiffEntry> = {
  types: ["int", "text"],
  valuesOf: ({ kind, key }) => [DIFF_KINDS.indexOf(kind), key ?? ""],
  compareTexts: compareCodes,
};

type Side = Required<Viewpoint>;

/** In no order. `from` may be the later revision. Call it inside a snapshot. */
export async function diffOf(tx: Queryable, graphId: number, from: number, to: number): Promise<DiffEntry[]> {
  const touched = await queryRows<{ id: number }>(
    tx,
    sql`
      SELECT DISTINCT unnest(concept_ids) AS id FROM changes JOIN change_effects ON change_id = changes.id
      WHERE graph_id = ${graphId} AND revision > ${Math.min(from, to)} AND revision <= ${Math.max(from, to)}
        AND table_name IN ('concepts', 'edges', 'sibling_orders')`,
  );
  const ids = touched.map(({ id }) => id);
  const oldSide = { graphId, revision: from };
  const newSide = { graphId, revision: to };
  // By key, because a concept that was deleted and made again is the same one to a consumer.
  const before = await conceptsByKey(tx, oldSide, ids);
  const after = await conceptsByKey(tx, newSide, ids);
  const replaced = [...after.values()].filter(({ replacedBy }) => replacedBy);
  const successors = await successorsAt(tx, newSide, replaced);
  const orders = await changedOrders(tx, oldSide, newSide);

  const ofRoots = orders.get(null);
  const entries: DiffEntry[] = ofRoots
    ? [{ kind: "REORDERED", key: null, label: null, newKey: null, differences: [ofRoots] }]
    : [];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    await giveWay();
    entries.push(
      ...entriesOf(key, {
        before: before.get(key),
        after: after.get(key),
        successor: successors.get(key),
        order: orders.get(key),
      }),
    );
  }
  await addLabels(tx, entries, [oldSide, newSide]);
  return entries;
}

type Compared = ExportedConcept & { mappings?: ConceptMapping[] };

async function conceptsByKey(tx: Queryable, side: Side, ids: number[]): Promise<Map<string, Compared>> {
  const query = sql`SELECT id, mappings FROM concepts WHERE graph_id = ${side.graphId} AND mappings IS NOT NULL AND id = ANY(${ids}::int[])`;
  const mapped = await queryRows<Pick<Compared, "id" | "mappings">>(tx, asOf(side, query));
  const mappingsById = new Map(mapped.map(({ id, mappings }) => [id, mappings]));
  const concepts = await allExportedConcepts(tx, side, ids);
  return new Map(concepts.map((concept) => [concept.key, { ...concept, mappings: mappingsById.get(concept.id) }]));
}

/** A concept has one label throughout, that of the last side that has it, so that renaming it does not look like a move. */
async function addLabels(tx: Queryable, entries: DiffEntry[], sides: Side[]): Promise<void> {
  const naming = entries.flatMap(({ differences }) => differences.filter(({ name }) => holdsKeys(name)));
  if (naming.length === 0) return;
  const keys = unique(naming.flatMap(({ before, after }) => [...before, ...after]));
  const labels = new Map<string, string>();
  for (const side of sides) {
    const query = sql`SELECT key, label FROM concepts WHERE graph_id = ${side.graphId} AND key = ANY(${keys}::text[])`;
    for (const { key, label } of await queryRows<{ key: string; label: string }>(tx, asOf(side, query)))
      labels.set(key, label);
  }
  for (const difference of naming) {
    await giveWay();
    const { before, after } = difference;
    const nameOf = namesAmong([...before, ...after], (key) => labels.get(key));
    difference.labelled = { before: before.map(nameOf), after: after.map(nameOf) };
  }
}

interface Successor {
  /** Of the concept in use at the end of the chain of replacements. */
  key: string | null;
  /** Whether the next in that chain has taken over the concept's name, as it does in a merge. */
  hasItsName: boolean;
}

interface Comparison {
  before?: Compared;
  after?: Compared;
  successor?: Successor;
  /** Of its children, if that changed. */
  order?: Difference;
}

function entriesOf(key: string, { before, after, successor, order }: Comparison): DiffEntry[] {
  const factsIn = (concept?: Compared): Fact[] =>
    concept ? [...factsOf(concept), ...mappingFacts(concept.mappings), { name: "slug", value: concept.slug }] : [];
  const differences = differencesOf(factsIn(before), factsIn(after)).concat(order ?? []);
  const newKey = after && !after.deprecated ? key : (successor?.key ?? null);
  const entry = (kind: DiffKind, own: Difference[]): DiffEntry => ({
    kind,
    key,
    label: (after ?? before)?.label ?? null,
    newKey,
    differences: own,
  });
  if (!before || !after) return [entry(after ? "ADDED" : "REMOVED", differences)];

  const isRetiredAnew = differences.some(({ name }) => name === "status" || name === "replaced by");
  const isMerged = isRetiredAnew && after.deprecated && after.parentKeys.length === 0 && successor?.hasItsName;
  // Losing its parents and links is part of being merged.
  if (isMerged) return [entry("MERGED", differences)];
  const byKind = groupBy(differences, (difference) => kindOf(difference, after));
  return [...byKind].map(([kind, own]) => entry(kind, own));
}

function kindOf({ name, before, after }: Difference, concept: ExportedConcept): DiffKind {
  if (name === "status" || name === "replaced by") return concept.deprecated ? "DEPRECATED" : "REINSTATED";
  if (name === "label" && before.length > 0 && after.length > 0) return "RENAMED";
  if (name === "parent") return "MOVED";
  if (name === "order") return "REORDERED";
  if (name === "slug") return "SLUG_CHANGED";
  if (mappedGraphOf({ name }) !== undefined) return "MAPPINGS_CHANGED";
  if (name.startsWith("attribute:")) return "ATTRIBUTES_CHANGED";
  return name === "related" || name.startsWith("relation:") ? "RELATIONS_CHANGED" : "TEXTS_CHANGED";
}

/** By the key of each replaced concept. */
async function successorsAt(tx: Queryable, side: Side, replaced: ExportedConcept[]): Promise<Map<string, Successor>> {
  type Step = Pick<ExportedConcept, "id" | "key" | "deprecated"> & { replacedById: number | null; names: string[] };
  const steps = new Map<number | null, Step>();
  let ids = replaced.map(({ id }) => id);
  while (ids.length > 0) {
    const query = sql`SELECT id, key, deprecated, replaced_by_id, names FROM concepts WHERE id = ANY(${ids}::int[])`;
    const rows = await queryRows<Step>(tx, asOf(side, query));
    for (const row of rows) steps.set(row.id, row);
    ids = unique(rows.flatMap(({ replacedById }) => replacedById ?? [])).filter((id) => !steps.has(id));
  }
  const next = (step?: Step): Step | undefined => step && steps.get(step.replacedById);
  return new Map(
    replaced.map(({ id, key }) => {
      const start = steps.get(id);
      // A file can make two concepts replace each other.
      const passed = new Set<Step>();
      let last = start;
      while (last?.deprecated && !passed.has(last)) {
        passed.add(last);
        last = next(last);
      }
      const hasItsName = next(start)?.names.includes(start?.names[0] ?? "") ?? false;
      return [key, { key: last && !last.deprecated ? last.key : null, hasItsName }];
    }),
  );
}

/** By the parent's key, or null for the roots. */
async function changedOrders(tx: Queryable, oldSide: Side, newSide: Side): Promise<Map<string | null, Difference>> {
  const oldOrders = await manualOrders(tx, oldSide);
  const newOrders = await manualOrders(tx, newSide);
  const changed = new Map<string | null, Difference>();
  for (const key of new Set([...oldOrders.keys(), ...newOrders.keys()])) {
    const before = oldOrders.get(key) ?? [];
    const after = newOrders.get(key) ?? [];
    if (JSON.stringify(before) !== JSON.stringify(after)) changed.set(key, { name: "order", before, after });
  }
  return changed;
}
