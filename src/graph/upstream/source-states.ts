// What a source says of its concepts: in the file that is being imported, and in the one before it.
import { chunks } from "../../common/collections.js";
import { quoted } from "../../common/refusal.js";
import { jsonRows, readAll, ROWS_PER_STATEMENT, sql } from "../../db/database.js";
import type { ConceptRecord, Warnings } from "../../formats/records.js";
import { giveWay } from "../../processes/turns.js";
import { cycleClosers } from "../acyclic.js";
import type { ConceptState } from "../facts.js";
import { isSameSlot } from "../properties/attribute-values.js";
import type { Writer } from "../write.js";
import { areSameStates } from "./three-way.js";

/** `isDropped`: the source no longer lists it, which counts as deprecating it. */
export type States = Map<string, ConceptState & { isDropped?: boolean }>;

export async function formerStates({ tx, graph }: Writer, source: string): Promise<States> {
  const rows = await readAll<{ key: string; state: ConceptState }>(
    tx,
    sql`SELECT key, state FROM source_concepts WHERE graph_id = ${graph.id} AND source = ${source}`,
  );
  return new Map(rows.map(({ key, state }) => [key, state]));
}

/** Writes only what differs, so that an unchanged file makes no change. */
export async function rememberStates(
  { tx, graph }: Writer,
  source: string,
  former: States,
  states: States,
): Promise<void> {
  const goneKeys = [...former.keys()].filter((key) => !states.has(key));
  await tx.$executeRaw`DELETE FROM source_concepts WHERE graph_id = ${graph.id} AND source = ${source} AND key = ANY(${goneKeys}::text[])`;
  const changed: { key: string; state: ConceptState }[] = [];
  for (const [key, state] of states) {
    await giveWay();
    const before = former.get(key);
    if (!before || before.isDropped !== state.isDropped || !areSameStates(before, state)) changed.push({ key, state });
  }
  for (const batch of chunks(changed, ROWS_PER_STATEMENT)) {
    await tx.$executeRaw`
      INSERT INTO source_concepts (graph_id, source, key, state)
      SELECT ${graph.id}, ${source}, * FROM ${jsonRows(batch, "key text, state jsonb")}
      ON CONFLICT (graph_id, key, md5(source)) DO UPDATE SET state = excluded.state`;
  }
}

/**
 * The records as an import would store them, without the links that it would leave out. Otherwise, leaving one out would
 * look like an edit made here.
 */
export async function statesInFile(
  records: readonly ConceptRecord[],
  { base, ours }: { base: States; ours: States },
  warnings: Warnings,
): Promise<States> {
  // A file may name a concept that was made here. If that has been deleted since, the source has not changed.
  const isLocal = (key: string, namedBy: string): boolean =>
    !base.has(key) && (ours.has(key) || keysNamedIn(base.get(namedBy)).includes(key));
  // The concepts may have no ids yet, so the search for cycles goes by their places in the file.
  const places = new Map(records.map(({ key }, index) => [key, index]));
  const links = records
    .flatMap((child, childId) =>
      child.parents.map((parent) => ({ parent, childId, parentId: places.get(parent.key) ?? -1 })),
    )
    .filter(({ parentId, childId }) => parentId >= 0 && parentId !== childId)
    .sort((a, b) => (a.parent.line ?? 0) - (b.parent.line ?? 0));
  const closingCycles = new Set([...cycleClosers([], links)].map(({ parent }) => parent));

  const states: States = new Map();
  for (const record of records) {
    await giveWay();
    const isKeptOrWarn = (link: { key: string; line?: number }): boolean => {
      const isKnown = link.key !== record.key && (places.has(link.key) || isLocal(link.key, record.key));
      if (isKnown && !closingCycles.has(link)) return true;
      const fault = isKnown ? "would close a cycle" : "is no other concept";
      warnings.flaw(
        link.line,
        `${quoted(record.key)} names ${quoted(link.key)}, which ${fault}.`,
        "That link is left out.",
      );
      return false;
    };
    const { texts, attributes = [], relations = [], parents, deprecated = false, replacedBy, line } = record;
    const distinctLinks = new Map(
      relations.filter(isKeptOrWarn).map(({ name, key }) => [`${name}:${key}`, { name, key }]),
    );
    // A value that cannot be read is not one that the source has removed.
    const unchanged = (base.get(record.key)?.attributes ?? []).filter(
      (former) =>
        record.unreadAttributes?.some((slot) => isSameSlot(slot, former)) &&
        !attributes.some((value) => isSameSlot(value, former)),
    );
    states.set(record.key, {
      texts,
      attributes: [...attributes, ...unchanged],
      relations: [...distinctLinks.values()],
      parentKeys: [...new Set(parents.filter(isKeptOrWarn).map(({ key }) => key))],
      deprecated,
      replacedBy: deprecated && replacedBy && isKeptOrWarn({ key: replacedBy, line }) ? replacedBy : null,
    });
  }
  return states;
}

function keysNamedIn(state: ConceptState | undefined): (string | null)[] {
  return state ? [...state.parentKeys, ...state.relations.map(({ key }) => key), state.replacedBy] : [];
}
