import DataLoader from "dataloader";
import { groupBy, unique } from "../common/collections.js";
import { foldName } from "../common/names.js";
import type { Change, Database, Document, Edge, Entity, Graph, Job } from "../db/database.js";
import { countRows, type Listing, type Page, type PageRequest, readPages } from "../db/listing.js";
import { type Concept, conceptsById, conceptsNamed } from "../graph/concepts.js";
import { Ancestry } from "../graph/edges.js";
import { asModel, type Model } from "../models/store.js";
import { storedAbout, type StoredSuggestion } from "../suggestions/decisions.js";
import { identityOf, type Proposed } from "../suggestions/proposal.js";

type ById<Row> = (id: number | null | undefined) => Promise<Row | null>;

/**
 * Batches the reads of one level of a query into one statement. Nothing that can change is cached, so a later mutation
 * of the same request, or a later event of a subscription, never sees old rows.
 */
export class Loaders {
  readonly graph: ById<Graph> = byId((ids) => this.db.graph.findMany({ where: { id: { in: ids } } }));
  readonly concept: ById<Concept> = byId(async (ids) => [...(await conceptsById(this.db, ids)).values()]);
  readonly edge: ById<Edge> = byId((ids) => this.db.edge.findMany({ where: { id: { in: ids } } }));
  readonly entity: ById<Entity> = byId((ids) => this.db.entity.findMany({ where: { id: { in: ids } } }));
  readonly document: ById<Document> = byId((ids) => this.db.document.findMany({ where: { id: { in: ids } } }));
  readonly change: ById<Change> = byId((ids) => this.db.change.findMany({ where: { id: { in: ids } } }));
  readonly job: ById<Job> = byId((ids) => this.db.job.findMany({ where: { id: { in: ids } } }));
  readonly model: ById<Model> = byId(async (ids) =>
    (await this.db.model.findMany({ where: { id: { in: ids } } })).map(asModel),
  );

  readonly #languages = new Map<number, Promise<string>>();
  readonly #batches = new Map<string, unknown>();

  constructor(private readonly db: Database) {}

  /** A graph's language never changes. */
  language(graphId: number, known?: string): Promise<string> {
    const language =
      this.#languages.get(graphId) ??
      (known ? Promise.resolve(known) : this.graph(graphId).then((graph) => graph?.language ?? "en"));
    this.#languages.set(graphId, language);
    return language;
  }

  page<Row>(listing: Listing<Row>, ownerId: number, request: PageRequest): Promise<Page<Row>> {
    const key = [keyOf(listing), request.first, request.after];
    return this.batched(key, ownerId, (ownerIds) => readPages(this.db, listing, ownerIds, request));
  }

  count(listing: Listing<unknown>, ownerId: number): Promise<number> {
    return this.batched(["count", keyOf(listing)], ownerId, (ownerIds) => countRows(this.db, listing, ownerIds));
  }

  /** Loads one value. All those asked for under the same key in the same tick are read together. */
  batched<Id, Value>(key: unknown[], id: Id, read: (ids: readonly Id[]) => Promise<Value[]>): Promise<Value> {
    const name = JSON.stringify(key);
    const loader = this.#batches.get(name) ?? new DataLoader<Id, Value>(read, { cache: false });
    this.#batches.set(name, loader);
    return (loader as DataLoader<Id, Value>).load(id);
  }

  paths(conceptId: number, limit: number): Promise<Concept[][]> {
    return this.batched(["paths", limit], conceptId, async (ids) => {
      const ancestry = await Ancestry.above(this.db, ids);
      const paths = ids.map((id) => ancestry.paths(id, limit));
      const concepts = await conceptsById(this.db, unique(paths.flat(2)));
      return paths.map((own) => own.map((path) => path.flatMap((id) => concepts.get(id) ?? [])));
    });
  }

  /** What is stored about the same term, entity or set. */
  storedAbout({ graphId, proposal }: Proposed): Promise<StoredSuggestion[]> {
    return this.batched(["stored", graphId], identityOf(proposal), async (identities) => {
      const stored = groupBy((await storedAbout(this.db, graphId, identities)).values(), ({ subject }) => subject);
      return identities.map(({ subject }) => stored.get(subject) ?? []);
    });
  }

  /** The concepts that go by a label or a synonym. */
  conceptsNamed(graphId: number, name: string): Promise<Concept[]> {
    return this.batched(["named", graphId], foldName(name), async (names) => {
      const found = await conceptsNamed(this.db, graphId, names);
      return names.map((folded) => found.get(folded) ?? []);
    });
  }
}

function keyOf({ from, order }: Listing<unknown>): unknown[] {
  return [from, ...order.map(({ value }) => value)].map(({ strings, values }) => [strings, values]);
}

function byId<Row extends { id: number }>(read: (ids: number[]) => Promise<Row[]>): ById<Row> {
  const loader = new DataLoader<number, Row | null>(
    async (ids) => {
      const rows = new Map((await read(unique(ids))).map((row) => [row.id, row]));
      return ids.map((id) => rows.get(id) ?? null);
    },
    { cache: false, maxBatchSize: 20_000 },
  );
  return (id) => (id == null ? Promise.resolve(null) : loader.load(id));
}
