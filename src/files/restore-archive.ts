import { z } from "zod";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import { canonicalLanguage } from "../common/languages.js";
import {
  type Graph,
  jsonRows,
  type Queryable,
  queryRows,
  raw,
  readAll,
  refreshStatistics,
  replanAfter,
  sql,
} from "../db/database.js";
import type { SourceFile } from "../formats/source-file.js";
import { cycleClosers } from "../graph/acyclic.js";
import { createCollation } from "../graph/collation.js";
import type { Link } from "../graph/edges.js";
import { HISTORY_TABLES, RELABELLED } from "../graph/history/history-tables.js";
import { refreshRoots, separateSlugs } from "../graph/history/touched-concepts.js";
import { cleanBaseIri } from "../graph/mappings/mapping-edits.js";
import { requestMarking } from "../graph/mentions/pending.js";
import { OUTCOME_ID_FIELDS } from "../suggestions/decisions.js";
import { handlerOf, KINDS } from "../suggestions/kinds/registry.js";
import { identityOf, type Proposal } from "../suggestions/proposal.js";
import { ARCHIVED_TABLES } from "./archive.js";
import { type Batch, readArchive } from "./read-archive.js";

/** Older archives have each `related` link at one end only. */
const FIRST_VERSION_WITH_BOTH_ENDS = 4;
/** A graph could once have a word, such as "english", for its language. */
const LANGUAGE_AS_WORD = /^[a-z]{5,8}(-[a-z]{2})?$/i;

type Row = Record<string, unknown>;

/** Fills an empty graph whose lock is held, and returns its number of concepts. Every id is replaced, since this server has its own. */
export async function restoreArchive(tx: Queryable, graphId: number, file: SourceFile): Promise<number> {
  const [graph] = await queryRows<Graph>(tx, sql`SELECT * FROM graphs WHERE id = ${graphId}`);
  const { header, batches } = await readArchive(file);
  if (graph.revision > 0) {
    const message = `An archive restores into a new graph, and ${quoted(graph.key)} has been written to.`;
    throw new Refusal("CONFLICT", message);
  }

  const given = header.graph.language;
  const language = LANGUAGE_AS_WORD.test(given) ? given : canonicalLanguage(given);
  const restorer = new Restorer(tx, graphId);
  try {
    for await (const batch of batches) await restorer.take(batch);
    await restorer.finish();
    if (header.version < FIRST_VERSION_WITH_BOTH_ENDS) await tx.$executeRaw`SELECT mirror_related(${graphId})`;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const lastLine = messageOf(error).trim().split("\n").at(-1) ?? "";
    throw new Refusal("INVALID", `The archive is damaged: ${quoted(lastLine)}.`);
  }
  // A release is sorted in the language that the graph had then.
  const releases = await tx.release.findMany({ where: { graphId }, distinct: "language" });
  for (const used of [language, ...releases.map((release) => release.language)]) await createCollation(tx, used);
  // If it is off in the archive or in the graph that is being filled, an admin has asked for that.
  const usesLanguageModel = graph.usesLanguageModel && header.graph.usesLanguageModel;
  const baseIri = graph.baseIri ?? (header.graph.baseIri && cleanBaseIri(header.graph.baseIri));
  const restored = await tx.graph.update({
    where: { id: graphId },
    data: { language, isLanguageAssumed: false, revision: header.graph.revision, usesLanguageModel, baseIri },
  });
  await requestMarking(tx, graphId);
  return restored.conceptCount;
}

class Restorer {
  /** By table: each id of the archive, and ours for it. Their order is kept, since lists and undoing depend on it. */
  readonly #newIds = new Map(ARCHIVED_TABLES.map(({ name }) => [name, new Map<unknown, number>()]));
  /** A replacement may come later in the archive than the concept that names it. */
  readonly #replaced: Row[] = [];

  constructor(
    private readonly tx: Queryable,
    private readonly graphId: number,
  ) {}

  async take({ table, ids = [], rows = [] }: Batch): Promise<void> {
    if (ids.length > 0) {
      const fresh = await this.tx.$queryRaw<{ id: number }[]>`
        SELECT nextval(pg_get_serial_sequence(${table}, 'id'))::int AS id FROM generate_series(1, ${ids.length}::int)`;
      ids.forEach((id, index) => this.#newIds.get(table)?.set(id, fresh[index].id));
    }
    const renumbered = rows.map((row) => this.#renumbered(table, row));
    for (const row of renumbered.filter(({ replaced_by_id }) => replaced_by_id)) {
      this.#replaced.push({ id: row.id, successor: row.replaced_by_id });
      row.replaced_by_id = null;
    }
    if (renumbered.length === 0) return;
    await this.tx
      .$executeRaw`INSERT INTO ${raw(table)} SELECT * FROM jsonb_populate_recordset(NULL::${raw(table)}, ${JSON.stringify(renumbered)}::jsonb)`;
    await replanAfter(this.tx, renumbered.length);
  }

  async finish(): Promise<void> {
    const { tx, graphId } = this;
    await tx.$executeRaw`UPDATE concepts SET replaced_by_id = successor FROM ${jsonRows(this.#replaced, "id int, successor int")} WHERE concepts.id = given.id`;
    const links = await readAll<Link>(tx, sql`SELECT parent_id, child_id FROM edges WHERE graph_id = ${graphId}`);
    if (cycleClosers([], links).size > 0) throw new Error("its edges form a cycle");
    await refreshStatistics(
      tx,
      ARCHIVED_TABLES.map(({ name }) => name),
    );
    const conceptIds = sql`SELECT id FROM concepts WHERE graph_id = ${graphId}`;
    await refreshRoots(tx, graphId, conceptIds);
    await separateSlugs(tx, graphId, conceptIds);
  }

  #newId(table: string, id: unknown): number {
    const newId = this.#newIds.get(table)?.get(id);
    if (!newId) throw new Error(`it refers to a row of ${table} that it lacks`);
    return newId;
  }

  /** `tables` says, by field, which table's ids that field holds. */
  #withNewIds(row: Row, tables: Record<string, string>): Row {
    const fields = Object.entries(tables).filter(([field]) => row[field] != null);
    const renumbered = (table: string, ids: unknown): unknown =>
      Array.isArray(ids) ? ids.map((id) => this.#newId(table, id)) : this.#newId(table, ids);
    return { ...row, ...Object.fromEntries(fields.map(([field, table]) => [field, renumbered(table, row[field])])) };
  }

  #renumbered(table: string, given: Row): Row {
    const row = {
      ...this.#withNewIds(given, ARCHIVED_TABLES.find(({ name }) => name === table)?.ids ?? {}),
      graph_id: this.graphId,
    };
    if (table === "suggestions") {
      const kind = KINDS.find((known) => known === (given.proposal as Row).kind);
      if (!kind) throw new Error("it holds a suggestion of an unknown kind");
      const proposal = this.#withNewIds(given.proposal as Row, handlerOf({ kind }).idFields);
      const outcome = given.outcome && this.#withNewIds(given.outcome as Row, OUTCOME_ID_FIELDS);
      // Jobs are not archived.
      return { ...row, proposal, outcome, ...identityOf(proposal as Proposal), job_id: null };
    }
    if (table !== "change_effects") return row;
    const tableName = given.table_name === RELABELLED ? "concepts" : given.table_name;
    const written = z.enum(HISTORY_TABLES.map(({ name }) => name)).parse(tableName);
    return {
      ...row,
      row_ids: (given.row_ids as unknown[]).map((id) => this.#newId(written, id)),
      concept_ids: (given.concept_ids as unknown[]).map((id) => this.#newId("concepts", id)),
      before: (given.before as Row[] | null)?.map((image) => this.#renumbered(written, image)),
    };
  }
}
