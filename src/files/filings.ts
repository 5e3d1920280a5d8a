// How entities are filed before an import, and which of that people decided.
import { groupBy } from "../common/collections.js";
import { type Entity, type Membership, readAll, sql } from "../db/database.js";
import type { Writer } from "../graph/write.js";
import { type LastRow, lastRowOf } from "./last-rows.js";

export type StoredLink = Pick<Membership, "id" | "entityId" | "conceptId" | "origin"> & { label: string };

export class Filings {
  private constructor(
    private readonly links: ReadonlyMap<number, StoredLink[]>,
    /** The links that people have ever taken away. */
    private readonly removed: ReadonlyMap<number, Pick<Membership, "conceptId" | "origin">[]>,
    private readonly lastRows: ReadonlyMap<number, LastRow | undefined>,
  ) {}

  static async load({ tx, graph }: Writer, entityIds: readonly number[]): Promise<Filings> {
    const isWanted = sql`entity_id = ANY(${entityIds}::int[])`;
    const links = await readAll<StoredLink>(
      tx,
      sql`
        SELECT id, entity_id, concept_id, origin, (SELECT label FROM concepts WHERE id = concept_id)
        FROM memberships WHERE ${isWanted}`,
    );
    // A removed link leaves no row, so the history is asked.
    const removed = await readAll<Pick<Membership, "entityId" | "conceptId" | "origin">>(
      tx,
      sql`
        SELECT entity_id, concept_id, origin FROM changes JOIN change_effects ON change_id = changes.id,
          jsonb_to_recordset(before) AS link(entity_id int, concept_id int, origin text)
        WHERE graph_id = ${graph.id} AND kind IN ('EDIT', 'APPROVE') AND table_name = 'memberships' AND ${isWanted}`,
    );
    const entities = await readAll<Pick<Entity, "id" | "lastRow">>(
      tx,
      sql`SELECT id, last_row FROM entities WHERE id = ANY(${entityIds}::int[])`,
    );
    return new Filings(
      groupBy(links, ({ entityId }) => entityId),
      groupBy(removed, ({ entityId }) => entityId),
      new Map(entities.map((entity) => [entity.id, lastRowOf(entity)])),
    );
  }

  linksOf(entityId: number): StoredLink[] {
    return this.links.get(entityId) ?? [];
  }

  has(entityId: number, conceptId: number): boolean {
    return this.linksOf(entityId).some((link) => link.conceptId === conceptId);
  }

  wasUnlinked(entityId: number, conceptId: number): boolean {
    const wasRemoved = this.removed.get(entityId)?.some((link) => link.conceptId === conceptId) ?? false;
    return wasRemoved && !this.has(entityId, conceptId);
  }

  /** Whether a row that names these concepts says what the entity's last row did. */
  isRepeated(entityId: number, said: LastRow, conceptIds: readonly number[]): boolean {
    const lastRow = this.lastRows.get(entityId);
    if (lastRow?.concepts) return lastRow.concepts === said.concepts;
    // With no row remembered, the links that imports have made stand for it.
    const everLinked = [...this.linksOf(entityId), ...(this.removed.get(entityId) ?? [])];
    const imported = everLinked.filter(({ origin }) => origin === "IMPORTED").map(({ conceptId }) => conceptId);
    return conceptIds.length > 0 && conceptIds.every((conceptId) => imported.includes(conceptId));
  }
}
