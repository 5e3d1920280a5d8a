import pg from "pg";
import { Refusal } from "../common/refusal.js";
import { raw, type Sql, sql } from "./database.js";
import { createPool, fieldName } from "./pool.js";

const MAX_READ_SECONDS = 30;
const MAX_PREPARED = 300;
const QUERY_CANCELED = "57014";

/** The API's reads: prepared statements, on connections of their own, so that writers who wait for a lock hold up none. */
export class Reader {
  readonly #pool: pg.Pool;
  readonly #names = new Map<string, string>();

  constructor(url: string) {
    this.#pool = createPool(
      url,
      10,
      `statement_timeout=${MAX_READ_SECONDS}s`,
      "default_transaction_read_only=on",
      "random_page_cost=1.1",
    );
  }

  /** Names the columns as Prisma names fields. */
  async rows<Row>({ text, values }: Sql): Promise<Row[]> {
    if (!this.#names.has(text) && this.#names.size < MAX_PREPARED) this.#names.set(text, `read${this.#names.size}`);
    try {
      const { fields, rows } = await this.#pool.query({ name: this.#names.get(text), text, values, rowMode: "array" });
      const names = fields.map(({ name }) => fieldName(name));
      return rows.map((cells: unknown[]) => {
        const row: Record<string, unknown> = {};
        for (let index = 0; index < names.length; index++) row[names[index]] = cells[index];
        return row as Row;
      });
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && error.code === QUERY_CANCELED)) throw error;
      throw new Refusal("TOO_COSTLY", `A read took longer than the limit of ${MAX_READ_SECONDS} seconds.`);
    }
  }

  /** As `rows`, for columns of text or numbers. Each comes as one JSON array, which parses three times as fast as rows. */
  async plainRows<Row>(query: Sql, columns: readonly string[]): Promise<Row[]> {
    const arrays = raw(columns.map((column) => `array_to_json(array_agg(${column})) AS ${column}`).join());
    const [table] = await this.rows<Record<string, unknown[] | null>>(sql`SELECT ${arrays} FROM (${query}) AS rows`);
    const [names, values] = [Object.keys(table), Object.values(table).map((column) => column ?? [])];
    return values[0].map((_, place) => {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < names.length; index++) row[names[index]] = values[index][place];
      return row as Row;
    });
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}
