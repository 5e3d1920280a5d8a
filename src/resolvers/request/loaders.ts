import { groupBy, unique } from "../../common/collections.js";
import { andThen, type Eventually } from "../../common/eventually.js";
import { Refusal } from "../../common/refusal.js";
import { BatchedReads } from "../../db/batched-reads.js";
import { type Change, type Edge, type Entity, type Graph, type Job, type Release, sql } from "../../db/database.js";
import type { Allowance } from "../../db/read-pool.js";
import type { Concept } from "../../graph/concepts.js";
import { conceptsMeant } from "../../graph/phrases.js";
import { DOCUMENT_HEADINGS, type DocumentHeading } from "../../graph/documents/documents.js";
import { releaseSource } from "../../graph/reading/as-of.js";
import { type GraphState, type InRelease, stateOf } from "../../graph/reading/graph-state.js";
import { pathsTo } from "../../graph/reading/lineage.js";
import { Taxonomy } from "../../graph/reading/taxonomy.js";
import type { Model } from "../../models/store.js";
import { storedAbout, type StoredSuggestion } from "../../suggestions/decisions.js";
import { LIVE_SUGGESTIONS } from "../../suggestions/live-suggestions.js";
import { presentConfidenceOf } from "../../suggestions/measuring/confidences.js";
import { identityOf, type Proposed } from "../../suggestions/proposal.js";
import { competes } from "../../suggestions/rivals.js";
import type { Services } from "../../suggestions/services.js";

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
  Release: Release;
}
type Id = number | null | undefined;

/** Anything that belongs to the draft of a graph, or to one of its releases. */
export interface InGraph extends InRelease {
  graphId: number;
}

const TABLES: Record<keyof Rows, string> = {
  Graph: "graphs",
  Concept: "concepts",
  Edge: "edges",
  Entity: "entities",
  Document: `${DOCUMENT_HEADINGS} AS documents`,
  Change: "changes",
  Job: "jobs",
  Model: "models",
  Release: "releases",
};

export function isRowType(type: string): type is keyof Rows {
  return Object.hasOwn(TABLES, type);
}

/**
 * The reads of one request. Each graph's revision is read once, and decides which taxonomy in memory may answer. The
 * reads that go to the database are batched, one statement for each level of the query.
 */
export class Loaders {
  readonly concept = (id: Id): Promise<Concept | null> => this.row("Concept", id);
  readonly entity = (id: Id): Promise<Entity | null> => this.row("Entity", id);
  readonly document = (id: Id): Promise<DocumentHeading | null> => this.row("Document", id);
  readonly change = (id: Id): Promise<Change | null> => this.row("Change", id);
  readonly job = (id: Id): Promise<Job | null> => this.row("Job", id);
  readonly model = (id: Id): Promise<Model | null> => this.row("Model", id);

  readonly #allowance: Allowance;
  readonly #present: BatchedReads;
  readonly #readsByRelease = new Map<number, BatchedReads>();
  readonly #drafts = new Map<number, Eventually<Graph>>();
  readonly #draftTaxonomies = new Map<number, Eventually<Taxonomy>>();
  readonly #releaseTaxonomies = new Map<number, Eventually<Taxonomy>>();
  #pathConcepts = 0;

  constructor(
    private readonly services: Services,
    private readonly maxBytes: number,
  ) {
    this.#allowance = { bytesLeft: maxBytes };
    this.#present = new BatchedReads(services.readPool.within(this.#allowance));
  }

  /** Each event of a subscription is an answer of its own. */
  renewAllowance(): void {
    this.#allowance.bytesLeft = this.maxBytes;
    this.#pathConcepts = 0;
    this.forgetDrafts();
  }

  /** For after a mutation, so that what follows sees its write. */
  forgetDrafts(): void {
    this.#drafts.clear();
    this.#draftTaxonomies.clear();
  }

  /** The reads of the release that something is in, or else of the present. */
  reads({ release }: InRelease = {}): BatchedReads {
    if (!release) return this.#present;
    const reads =
      this.#readsByRelease.get(release.id) ?? new BatchedReads(releaseSource(this.#present.source, release));
    this.#readsByRelease.set(release.id, reads);
    return reads;
  }

  /** Loads one value. All those asked for under the same key in the same tick are read together. */
  batched<Key, Value>(key: unknown[], id: Key, read: (ids: readonly Key[]) => Promise<Value[]>): Promise<Value> {
    return this.#present.batched(key, id, read);
  }

  row<Type extends keyof Rows>(type: Type, id: Id, within?: InRelease): Promise<Rows[Type] | null> {
    return id == null ? Promise.resolve(null) : this.reads(within).row(TABLES[type], id);
  }

  async draftByKey(key: string): Promise<Graph | undefined> {
    const graph = await this.services.graphStates.graph(key);
    if (graph) this.#drafts.set(graph.id, graph);
    return graph;
  }

  draft(graphId: number): Eventually<Graph> {
    return remembered(this.#drafts, graphId, async () => {
      const graph = await this.row("Graph", graphId);
      if (!graph) throw new Refusal("NOT_FOUND", "The graph has been deleted.");
      return graph;
    });
  }

  language({ graphId, release }: InGraph): Eventually<string> {
    return release?.language ?? andThen(this.draft(graphId), ({ language }) => language);
  }

  taxonomy({ graphId, release }: InGraph): Eventually<Taxonomy> {
    return remembered(release ? this.#releaseTaxonomies : this.#draftTaxonomies, release?.id ?? graphId, () =>
      andThen(this.draft(graphId), (draft) => {
        const state: GraphState = release ? stateOf(draft, release) : draft;
        return andThen(
          this.services.snapshots.of(state),
          (snapshot) => new Taxonomy(state, this.reads(state), snapshot),
        );
      }),
    );
  }

  async paths(owner: InGraph, conceptId: number, limit: number, includeDeprecated = true): Promise<Concept[][]> {
    const lineage = await (await this.taxonomy(owner)).lineage(conceptId);
    // No query's cost can tell how deep a graph is, so the length of paths is limited here.
    if (this.#pathConcepts > MAX_PATH_CONCEPTS) throw tooManyPaths();
    const paths = pathsTo(lineage, conceptId, limit, includeDeprecated);
    for (const { length } of paths) this.#pathConcepts += length;
    if (this.#pathConcepts > MAX_PATH_CONCEPTS) throw tooManyPaths();
    return paths;
  }

  /** From a root down to the concept. Empty if that has been deleted. */
  async path(owner: InGraph, conceptId: number): Promise<Concept[]> {
    return (await this.paths(owner, conceptId, 1)).at(0) ?? [];
  }

  /** Empty if the document has gone meanwhile. */
  documentText(documentId: number): Promise<string> {
    return this.batched(["text"], documentId, async (ids) => {
      const rows = await this.#present.source.rows<{ id: number; text: string }>(
        sql`SELECT id, text FROM documents WHERE id = ANY(${unique(ids)}::int[])`,
      );
      const byId = new Map(rows.map(({ id, text }) => [id, text]));
      return ids.map((id) => byId.get(id) ?? "");
    });
  }

  /** What is stored about the same term, entity or set. */
  storedAbout({ graphId, proposal }: Proposed): Promise<StoredSuggestion[]> {
    return this.batched(["stored", graphId], identityOf(proposal), async (identities) => {
      const suggestions = await storedAbout(this.services.db, graphId, identities, LIVE_SUGGESTIONS);
      const bySubject = groupBy(suggestions.values(), ({ subject }) => subject);
      return identities.map(({ subject }) => bySubject.get(subject) ?? []);
    });
  }

  /** The other answers for the same term that wait in the queue, surest first. */
  async pendingRivals(suggestion: Proposed): Promise<StoredSuggestion[]> {
    if (!competes(suggestion)) return [];
    const { fingerprint } = identityOf(suggestion.proposal);
    return (await this.pendingAbout(suggestion)).filter((other) => other.fingerprint !== fingerprint);
  }

  /** Surest first. */
  async pendingAbout(suggestion: Proposed): Promise<StoredSuggestion[]> {
    return (await this.storedAbout(suggestion))
      .filter(({ status }) => status === "PENDING")
      .sort((a, b) => presentConfidenceOf(b) - presentConfidenceOf(a));
  }

  /** The concepts that have a phrase, in some form, as a label or a synonym. */
  conceptsMeant(graphId: number, phrase: string): Promise<Concept[]> {
    return this.batched(["meant", graphId], phrase, async (phrases) =>
      phrases.map(await conceptsMeant(this.services.db, graphId, phrases)),
    );
  }
}

/** Once a promise has settled, its value takes its place, so that later reads need not wait a turn. */
function remembered<T>(known: Map<number, Eventually<T>>, id: number, read: () => Eventually<T>): Eventually<T> {
  const present = known.get(id);
  if (present) return present;
  const reading: Eventually<T> = read();
  known.set(id, reading);
  return andThen(reading, (value) => {
    if (known.get(id) === reading) known.set(id, value);
    return value;
  });
}

function tooManyPaths(): Refusal {
  return new Refusal("TOO_COSTLY", `The paths hold more than the limit of ${MAX_PATH_CONCEPTS} concepts.`);
}
