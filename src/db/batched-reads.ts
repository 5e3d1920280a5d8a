import DataLoader from "dataloader";
import { unique } from "../common/collections.js";
import type { PagedList } from "../common/paging.js";
import { isStorable } from "../common/text.js";
import { raw, sql } from "./database.js";
import { countRows, type Listing, readPages } from "./listing.js";
import type { RowSource } from "./read-pool.js";

/** Batches the reads of one level of a query into one statement. It caches nothing. */
export class BatchedReads {
  readonly #loaders = new Map<string, unknown>();
  readonly #listingNumbers = new WeakMap<Listing<unknown>, number>();
  readonly #numbersBySql = new Map<string, number>();

  constructor(readonly source: RowSource) {}

  /** Loads one value. All those asked for with the same `batchName` in the same tick are read together. */
  batched<Key, Value>(batchName: unknown[], id: Key, read: (ids: readonly Key[]) => Promise<Value[]>): Promise<Value> {
    const name = JSON.stringify(batchName);
    const loader = this.#loaders.get(name) ?? new DataLoader<Key, Value>(read, { cache: false });
    this.#loaders.set(name, loader);
    return (loader as DataLoader<Key, Value>).load(id);
  }

  row<Row extends { id: number }>(table: string, id: number): Promise<Row | null> {
    return this.batched([table], id, async (ids) => {
      const rows = await this.source.rows<Row>(sql`SELECT * FROM ${raw(table)} WHERE id = ANY(${unique(ids)}::int[])`);
      const byId = new Map(rows.map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id) ?? null);
    });
  }

  rowByKey<Row extends { key: string | null }>(table: string, graphId: number, key: string): Promise<Row | null> {
    return this.batched(["key", table, graphId], key, async (keys) => {
      const rows = await this.source.rows<Row>(
        sql`SELECT * FROM ${raw(table)} WHERE graph_id = ${graphId} AND key = ANY(${keys.filter(isStorable)}::text[])`,
      );
      const byKey = new Map(rows.map((row) => [row.key, row]));
      return keys.map((key) => byKey.get(key) ?? null);
    });
  }

  list<Row>(listing: Listing<Row>, ownerId: number): PagedList<Row> {
    const listingNumber = this.#numberOf(listing);
    return {
      page: (request) =>
        this.batched([listingNumber, request.first, request.after], ownerId, (ownerIds) =>
          readPages(this.source, listing, ownerIds, request),
        ),
      count: () =>
        this.batched(["count", listingNumber], ownerId, (ownerIds) => countRows(this.source, listing, ownerIds)),
    };
  }

  /** Listings with the same SQL get the same number, so that they share a batch. */
  #numberOf(listing: Listing<unknown>): number {
    let number = this.#listingNumbers.get(listing);
    if (number === undefined) {
      const parts = [listing.from, ...listing.order.map(({ value }) => value)];
      const text = JSON.stringify(parts.map(({ strings, values }) => [strings, values]));
      number = this.#numbersBySql.get(text) ?? this.#numbersBySql.size;
      this.#numbersBySql.set(text, number);
      this.#listingNumbers.set(listing, number);
    }
    return number;
  }
}
