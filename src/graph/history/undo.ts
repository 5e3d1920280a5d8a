// Takes a change back by restoring the rows that it wrote. Nothing here knows what kind of change it was.
import { Refusal } from "../../common/refusal.js";
import { type Change, columnsOf, join, queryRows, raw, type Sql, sql } from "../../db/database.js";
import { cycleClosers } from "../acyclic.js";
import { Ancestry, idsAbove, idsBelow, type Link } from "../edges.js";
import { HISTORY_TABLES, type HistoryTable } from "./history-tables.js";
import { undoLanguage } from "../editing/language.js";
import { refuseUndeclared } from "../properties/declarations.js";
import { type Author, writeGraph, type Writer, type Written } from "../write.js";

/** Runs the work of an undoing, and whatever must go with it in the same transaction. */
export type UndoWrapper = (writer: Writer, work: () => Promise<void>) => Promise<void>;

export async function undoChange(author: Author, changeId: number, wrapper: UndoWrapper): Promise<Written<object>> {
  const change = await author.db.change.findUnique({ where: { id: changeId } });
  if (!change) throw new Refusal("NOT_FOUND", "There is no such change.", ["changeId"]);
  return writeGraph(author, change.graphId, "UNDO", async (writer) => {
    const laterIds = await changesInForce(writer, change);
    await wrapper(writer, () => new Undoing(writer, change, laterIds).run());
    await refuseUndeclared(writer);
    await undoLanguage(writer, change, laterIds);
    await writer.tx.change.update({ where: { id: writer.changeId }, data: { undoesId: changeId } });
    // The summaries of undoings of undoings would otherwise nest without end.
    const undone = change.summary.replace(/^Undid (revision \d+): .*/, "the undoing of $1");
    writer.summarise(`Undid revision ${change.revision}: ${undone}`);
    return {};
  });
}

/** The ids of the later changes, without those that were undone since and their undoings: such a pair left no trace. */
async function changesInForce({ tx, graph }: Writer, { revision }: Change): Promise<number[]> {
  const later = await tx.change.findMany({
    where: { graphId: graph.id, revision: { gt: revision, lt: graph.revision } },
    select: { id: true, undoesId: true },
    orderBy: { revision: "desc" },
  });
  const inForce = new Set(later.map(({ id }) => id));
  for (const { id, undoesId } of later) {
    if (!undoesId || !inForce.has(id) || !inForce.has(undoesId)) continue;
    inForce.delete(undoesId);
    inForce.delete(id);
  }
  return [...inForce];
}

function rowsWritten(changeId: number, table: string): Sql {
  return sql`SELECT unnest(row_ids) AS id FROM change_effects WHERE change_id = ${changeId} AND table_name = ${table}`;
}

class Undoing {
  constructor(
    private readonly writer: Writer,
    private readonly change: Change,
    private readonly laterIds: number[],
  ) {}

  async run(): Promise<void> {
    const { tx, changeId } = this.writer;
    const written = await tx.changeEffect.groupBy({ by: "tableName", where: { changeId: this.change.id } });
    const tables = HISTORY_TABLES.filter(({ name }) => written.some(({ tableName }) => tableName === name));
    for (const { name } of tables) await this.#refuseIfWrittenLater(name, rowsWritten(this.change.id, name));
    for (const { name } of tables.toReversed()) {
      await tx.$executeRaw`DELETE FROM ${raw(name)} WHERE id IN (SELECT id FROM (${this.#images(name)}) AS images WHERE image IS NULL)`;
    }
    // Deleting may have cascaded to rows that were built on this change.
    for (const { name } of HISTORY_TABLES) await this.#refuseIfWrittenLater(name, rowsWritten(changeId, name));
    for (const table of tables) await this.#restore(table);
  }

  /** Each row as it was before the change first wrote it. Null for one that it created. */
  #images(table: string): Sql {
    return sql`
      SELECT DISTINCT ON (row.id) row.id, row.image
      FROM change_effects, ROWS FROM (unnest(row_ids), jsonb_array_elements(before)) AS row(id, image)
      WHERE change_id = ${this.change.id} AND table_name = ${table}
      ORDER BY row.id, change_effects.id`;
  }

  async #restore({ name, unique, clash, references = {} }: HistoryTable): Promise<void> {
    const { tx } = this.writer;
    const table = raw(name);
    const rows = sql`
      SELECT row.* FROM (${this.#images(name)}) AS images, jsonb_populate_record(NULL::${table}, image) AS row
      WHERE image IS NOT NULL`;
    if (unique) {
      const rivals = sql`SELECT rival.id FROM (${rows}) AS old JOIN ${table} AS rival USING (${raw(unique.join())}) WHERE rival.id <> old.id`;
      await this.#refuseIfWrittenLater(name, rivals);
    }
    if (clash) {
      const rivals = sql`SELECT rival.id FROM (${rows}) AS old JOIN ${table} AS rival ON ${raw(clash)}`;
      await this.#refuseIfWrittenLater(name, rivals);
    }
    for (const [column, target] of Object.entries(references)) {
      const gone = sql`SELECT ${raw(column)} FROM (${rows}) AS old WHERE NOT EXISTS (SELECT FROM ${raw(target)} WHERE id = old.${raw(column)})`;
      await this.#refuseIfWrittenLater(target, gone);
    }
    if (name === "edges") await this.#refuseCycles(await queryRows<Link>(tx, rows));
    const columns = join((await columnsOf(tx, name)).map((column) => raw(`"${column}"`)));
    // The rows that are still there go first, since one may have taken the key of one that was deleted.
    const ordered = sql`${rows} ORDER BY NOT EXISTS (SELECT FROM ${table} AS present WHERE present.id = row.id), row.id`;
    await tx.$executeRaw`INSERT INTO ${table} ${ordered} ON CONFLICT (id) DO UPDATE SET (${columns}) = ROW(excluded.*)`;
  }

  async #refuseCycles(restored: Link[]): Promise<void> {
    const { tx } = this.writer;
    const parentIds = restored.map(({ parentId }) => parentId);
    if (cycleClosers((await Ancestry.above(tx, parentIds)).links(), restored).size === 0) return;
    const between = sql`
      SELECT id FROM edges
      WHERE child_id IN (${idsAbove(sql`unnest(${parentIds}::int[])`)})
        AND parent_id IN (${idsBelow(sql`unnest(${restored.map(({ childId }) => childId)}::int[])`)})`;
    await this.#refuseIfWrittenLater("edges", between);
    throw new Refusal("CYCLE", "Undoing this change would close a cycle.", ["changeId"]);
  }

  async #refuseIfWrittenLater(table: string, rowIds: Sql): Promise<void> {
    if (this.laterIds.length === 0) return;
    const blocking = await queryRows<Change>(
      this.writer.tx,
      sql`
        SELECT * FROM changes WHERE id = (
          SELECT max(change_id) FROM change_effects, unnest(row_ids) AS written
          WHERE change_id = ANY(${this.laterIds}::int[]) AND table_name = ${table} AND written IN (${rowIds})
        )`,
    );
    const blockingChange = blocking.at(0);
    if (!blockingChange) return;
    const { revision, summary, actor, undoesId } = blockingChange;
    const message =
      undoesId === this.change.id
        ? `This change has been undone already, in revision ${revision}.`
        : `Revision ${revision}${actor ? ` by ${actor}` : ""} is in the way (${summary}). Undo that first.`;
    throw new Refusal("CONFLICT", message, ["changeId"], { blockingChange });
  }
}
