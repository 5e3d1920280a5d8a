import pg from "pg";
import { Refusal } from "../common/refusal.js";
import type { Sql } from "./database.js";
import type { Location } from "./location.js";
import { createPool, fieldName } from "./pool.js";
import type { Timeline } from "./timeline.js";

const POOL_SIZE = 10;
const MAX_READ_SECONDS = 30;
/** Every connection keeps each prepared statement in memory. Further statements are run unprepared. */
const MAX_PREPARED = 300;
/** Postgres's error code when `statement_timeout` is reached. */
const QUERY_CANCELED = "57014";

/** How much one request may read. */
export interface Allowance {
  bytesLeft: number;
}

export interface RowSource {
  /** Names the columns as Prisma names fields. */
  rows<Row>(query: Sql): Promise<Row[]>;
}

/** The API's reads: prepared statements, on connections of their own, so that long writes hold up none. */
export class ReadPool implements RowSource {
  private constructor(
    private readonly pool: pg.Pool,
    /** The names of the prepared statements, by their text. */
    private readonly statementNames: Map<string, string>,
    private readonly allowance: Allowance,
  ) {}

  static open(location: Location, timeline: Timeline): ReadPool {
    const pool = createPool(location, timeline, POOL_SIZE, {
      statement_timeout: `${MAX_READ_SECONDS}s`,
      default_transaction_read_only: "on",
      random_page_cost: "1.1", // favours indexes, where the default of 4 assumes a spinning disk
    });
    return new ReadPool(pool, new Map(), { bytesLeft: Infinity });
  }

  /** The same connections, for reads that are refused once the allowance is used up. */
  within(allowance: Allowance): ReadPool {
    return new ReadPool(this.pool, this.statementNames, allowance);
  }

  async rows<Row>({ text, values }: Sql): Promise<Row[]> {
    if (!this.statementNames.has(text) && this.statementNames.size < MAX_PREPARED)
      this.statementNames.set(text, `read${this.statementNames.size}`);
    const { fields, rows } = await this.#run({ name: this.statementNames.get(text), text, values, rowMode: "array" });
    const fieldNames = fields.map(({ name }) => fieldName(name));
    return rows.map((cells: unknown[]) => {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < fieldNames.length; index++) row[fieldNames[index]] = cells[index];
      return row as Row;
    });
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** Bytes are counted as they arrive, because one statement's rows could fill the memory. */
  async #run(query: pg.QueryArrayConfig): Promise<pg.QueryArrayResult> {
    const { allowance } = this;
    const client = await this.pool.connect();
    const { stream } = client.connection;
    const countBytes = ({ length }: Buffer): void => {
      allowance.bytesLeft -= length;
      if (allowance.bytesLeft < 0) stream.destroy(tooMuchRead());
    };
    stream.on("data", countBytes);
    try {
      if (allowance.bytesLeft < 0) throw tooMuchRead();
      return await client.query(query);
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && error.code === QUERY_CANCELED)) throw error;
      throw new Refusal("TOO_COSTLY", `A read took longer than the limit of ${MAX_READ_SECONDS} seconds.`);
    } finally {
      stream.off("data", countBytes);
      client.release(stream.destroyed);
    }
  }
}

function tooMuchRead(): Refusal {
  return new Refusal("TOO_COSTLY", "The answer is past the limit on its size. Ask for smaller pages with `first`.");
}
