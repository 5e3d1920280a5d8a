import DataLoader from "dataloader";
import { groupBy, unique } from "../common/collections.js";
import { foldName } from "../common/names.js";
import { Refusal } from "../common/refusal.js";
import { isStorable } from "../common/text.js";
import { type Change, type Database, type Edge, type Entity, type Graph, type Job, raw, sql } from "../db/database.js";
import { countRows, type Listing, type Page, type PageRequest, readPages } from "../db/listing.js";
import type { Allowance, Reader } from "../db/reader.js";
import { type Concept, conceptsById, conceptsNamed } from "../graph/concepts.js";
import { DOCUMENT_HEADINGS, type DocumentHeading } from "../graph/documents.js";
import { Ancestry } from "../graph/edges.js";
import type { Model } from "../models/store.js";
import { storedAbout, type StoredSuggestion } from "../suggestions/decisions.js";
import { identityOf, type Proposed } from "../suggestions/proposal.js";
import { competes } from "../suggestions/rivals.js";

const MAX_PATH_CONCEPTS = 200_000;

interface Rows {
  Graph: Graph;
  Concept: Concept;
  Edge: Edge;
  Entity: Entity;
  Document: DocumentHeading;
  Change: Change;
  Job: Job;
  Model: Model;
}
type Id = number | null | undefined;

const TABLES: Record<keyof Rows, string> = {
  Graph: "graphs",
  Concept: "concepts",
  Edge: "edges",
  Entity: "entities",
  Document: `${DOCUMENT_HEADINGS} AS documents`,
  Change: "changes",
  Job: "jobs",
  Model: "models",
};

export function isRowType(type: string): type is keyof Rows {
  return Object.hasOwn(TABLES, type);
}

/**
 * Batches the reads of one level of a query into one statement. Nothing that can change is cached, so a later mutation
 * of the same request, or a later event of a subscription, never sees old rows.
 */
export class Loaders {
  readonly graph = (id: Id): Promise<Graph | null> => this.row("Graph", id);
  readonly concept = (id: Id): Promise<Concept | null> => this.row("Concept", id);
  readonly entity = (id: Id): Promise<Entity | null> => this.row("Entity", id);
  readonly document = (id: Id): Promise<DocumentHeading | null> => this.row("Document", id);
  readonly change = (id: Id): Promise<Change | null> => this.row("Change", id);
  readonly job = (id: Id): Promise<Job | null> => this.row("Job", id);
  readonly model = (id: Id): Promise<Model | null> => this.row("Model", id);

  /** How much of each row a page is read with. */
  detail: "whole" | "outline" = "whole";

  private readonly reader: Reader;
  readonly #allowance: Allowance;
  readonly #languages = new Map<number, string>();
  readonly #batches = new Map<string, unknown>();
  readonly #listingNumbers = new WeakMap<Listing<unknown>, number>();
  readonly #numbersBySql = new Map<string, number>();

  constructor(
    private readonly db: Database,
    reader: Reader,
    private readonly maxBytes: number,
  ) {
    this.#allowance = { bytesLeft: maxBytes };
    this.reader = reader.within(this.#allowance);
  }

  /** Each event of a subscription is an answer of its own. */
  renewAllowance(): void {
    this.#allowance.bytesLeft = this.maxBytes;
    this.forgetLanguages();
  }

  row<Type extends keyof Rows>(type: Type, id: Id): Promise<Rows[Type] | null> {
    if (id == null) return Promise.resolve(null);
    return this.batched([type], id, async (ids) => {
      const rows = await this.reader.rows<Rows[Type]>(
        sql`SELECT * FROM ${raw(TABLES[type])} WHERE id = ANY(${unique(ids)}::int[])`,
      );
      const byId = new Map(rows.map((row) => [row.id, row]));
      return ids.map((id) => byId.get(id) ?? null);
    });
  }

  /** Empty if the document has gone meanwhile. */
  documentText(documentId: number): Promise<string> {
    return this.batched(["text"], documentId, async (ids) => {
      const rows = await this.reader.rows<{ id: number; text: string }>(
        sql`SELECT id, text FROM documents WHERE id = ANY(${unique(ids)}::int[])`,
      );
      const byId = new Map(rows.map(({ id, text }) => [id, text]));
      return ids.map((id) => byId.get(id) ?? "");
    });
  }

  async graphByKey(key: string): Promise<Graph | undefined> {
    if (!isStorable(key)) return undefined;
    const graph = (await this.reader.rows<Graph>(sql`SELECT * FROM graphs WHERE key = ${key}`)).at(0);
    if (graph) this.#languages.set(graph.id, graph.language);
    return graph;
  }

  rowByKey<Type extends "Concept" | "Entity">(
    type: Type,
    graphId: number,
    key: string,
  ): Promise<Rows[Type] | undefined> {
    return this.batched(["key", type, graphId], key, async (keys) => {
      const found = await this.reader.rows<Rows[Type]>(
        sql`SELECT * FROM ${raw(TABLES[type])} WHERE graph_id = ${graphId} AND key = ANY(${keys.filter(isStorable)}::text[])`,
      );
      const byKey = new Map(found.map((row) => [row.key, row]));
      return keys.map((key) => byKey.get(key));
    });
  }

  /** For a mutation that may have changed one. */
  forgetLanguages(): void {
    this.#languages.clear();
  }

  /** Remembered for the length of one answer, since every list in a tree needs it. */
  language(graphId: number): string | Promise<string> {
    return (
      this.#languages.get(graphId) ??
      this.graph(graphId).then((graph) => {
        if (graph) this.#languages.set(graphId, graph.language);
        return graph?.language ?? "en";
      })
    );
  }

  page<Row>(listing: Listing<Row>, ownerId: number, request: PageRequest): Promise<Page<Row>> {
    const key = [this.#numberOf(listing), request.first, request.after];
    return this.batched(key, ownerId, (ownerIds) => readPages(this.reader, listing, ownerIds, request, this.detail));
  }

  count(listing: Listing<unknown>, ownerId: number): Promise<number> {
    return this.batched(["count", this.#numberOf(listing)], ownerId, (ownerIds) =>
      countRows(this.reader, listing, ownerIds),
    );
  }

  /** Loads one value. All those asked for under the same key in the same tick are read together. */
  batched<Key, Value>(key: unknown[], id: Key, read: (ids: readonly Key[]) => Promise<Value[]>): Promise<Value> {
    const name = JSON.stringify(key);
    const loader = this.#batches.get(name) ?? new DataLoader<Key, Value>(read, { cache: false });
    this.#batches.set(name, loader);
    return (loader as DataLoader<Key, Value>).load(id);
  }

  paths(conceptId: number, limit: number, includeDeprecated = true): Promise<Concept[][]> {
    return this.batched(["paths", limit, includeDeprecated], conceptId, async (ids) => {
      const ancestry = await Ancestry.above(this.db, ids, { includeDeprecated });
      // No query's cost can tell how deep a graph is, so the length of paths is limited here.
      let length = 0;
      const paths = ids.map((id) => {
        const own = ancestry.paths(id, limit);
        if ((length += own.flat().length) <= MAX_PATH_CONCEPTS) return own;
        throw new Refusal("TOO_COSTLY", `The paths hold more than the limit of ${MAX_PATH_CONCEPTS} concepts.`);
      });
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

  /** The other answers for the same term that wait in the queue, surest first. */
  async pendingRivals(suggestion: Proposed): Promise<StoredSuggestion[]> {
    if (!competes(suggestion)) return [];
    const { fingerprint } = identityOf(suggestion.proposal);
    return (await this.storedAbout(suggestion))
      .filter((other) => other.status === "PENDING" && other.fingerprint !== fingerprint)
      .sort((a, b) => b.confidence - a.confidence);
  }

  /** The concepts that go by a label or a synonym. */
  conceptsNamed(graphId: number, name: string): Promise<Concept[]> {
    return this.batched(["named", graphId], foldName(name), async (names) => {
      const found = await conceptsNamed(this.db, graphId, names);
      return names.map((folded) => found.get(folded) ?? []);
    });
  }

  /** The same for listings with the same SQL. */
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
