import { LRUCache } from "lru-cache";
import { isStorable } from "../common/text.js";
import { type Graph, type Release, sql } from "../db/database.js";
import type { RowSource } from "../db/read-pool.js";
import { sharedRead } from "../db/shared-reads.js";
import type { Timeline } from "../db/timeline.js";
import { PUBLISHED, releaseNamed } from "./releases.js";

const MAX_CACHED_RELEASES = 1000;

/** Finds the graph or the release that a request names. This is the one read that every request makes. */
export class GraphStates {
  readonly #byKey: (key: string) => Promise<Graph | undefined>;
  /** Making or publishing a release raises the graph's revision, so what a name means at a revision never changes. */
  readonly #releases = new LRUCache<string, Release>({ max: MAX_CACHED_RELEASES });

  constructor(
    private readonly source: RowSource,
    private readonly timeline: Timeline,
  ) {
    this.#byKey = sharedRead(async (keys: string[]) => {
      const graphs = await source.rows<Graph>(sql`SELECT * FROM graphs WHERE key = ANY(${keys}::text[])`);
      return new Map(graphs.map((graph) => [graph.key, graph]));
    });
  }

  async graph(key: string): Promise<Graph | undefined> {
    return isStorable(key) ? this.#byKey(key) : undefined;
  }

  async release(graph: Graph, name: string): Promise<Release | undefined> {
    const key = `${this.timeline.number} ${graph.id} ${graph.revision} ${name}`;
    const known = this.#releases.get(key);
    if (known) return known;
    const release = (await this.source.rows<Release>(releaseNamed(graph.id, name))).at(0);
    if (release?.name === name || name === PUBLISHED) this.#releases.set(key, release);
    return release;
  }
}
