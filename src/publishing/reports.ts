import { LRUCache } from "lru-cache";
import { Queues } from "../common/queues.js";
import { type Database, type Graph, inSnapshot, type Queryable } from "../db/database.js";
import type { Timeline } from "../db/timeline.js";
import { type DiffEntry, diffOf } from "./diff.js";
import { type Finding, findingsOf } from "./quality.js";

/** The size is in rows, with one more for each report, since the cache takes no size of 0. */
const CACHE_LIMITS = {
  maxSize: 200_000,
  ttl: 60_000,
  ttlAutopurge: true,
  sizeCalculation: (rows: object[]) => rows.length + 1,
};

/** Diffs and quality reports are worked out whole. They are kept for a minute, while their pages are read. */
export class Reports {
  readonly #kept = new LRUCache<string, object[]>(CACHE_LIMITS);
  /** Each holds a connection, so a graph has one made at a time. */
  readonly #making = new Queues<number>();

  constructor(
    private readonly db: Database,
    private readonly timeline: Timeline,
  ) {}

  diff(graphId: number, from: number, to: number): Promise<DiffEntry[]> {
    return this.#obtain(graphId, `diff ${from} ${to}`, (tx) => diffOf(tx, graphId, from, to));
  }

  /** Of the draft, at its revision or a later one. */
  findings(graph: Graph): Promise<Finding[]> {
    return this.#obtain(graph.id, `findings ${graph.revision}`, (tx) => findingsOf(tx, graph));
  }

  #obtain<Row extends object>(graphId: number, name: string, make: (tx: Queryable) => Promise<Row[]>): Promise<Row[]> {
    return this.#making.run(graphId, async () => {
      const key = `${this.timeline.number} ${graphId} ${name}`;
      const rows = (this.#kept.get(key) as Row[] | undefined) ?? (await inSnapshot(this.db, make));
      this.#kept.set(key, rows);
      return rows;
    });
  }
}
