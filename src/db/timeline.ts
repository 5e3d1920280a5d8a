import type pg from "pg";

/**
 * After a failover, a crash or a restore, the database may lack commits that this process has read, and use their
 * revisions and ids again. So whatever is kept in memory is kept under the timeline's number.
 */
export class Timeline {
  /** Rises whenever the database may have gone back. */
  number = 0;
  #identity?: string;

  /** Call on each new connection, before its first query. No connection outlives its timeline, so no read goes unnoticed. */
  async observe(client: pg.ClientBase): Promise<void> {
    // Recovering from a backend's crash keeps the start time, but resets the statistics.
    const { rows } = await client.query<{ identity: string }>(`
      SELECT concat_ws(' ', pg_postmaster_start_time(), stats_reset, pg_database.oid) AS identity
      FROM pg_stat_bgwriter, pg_database WHERE datname = current_database()`);
    const [{ identity }] = rows;
    if (identity !== this.#identity) this.number++;
    this.#identity = identity;
  }
}
