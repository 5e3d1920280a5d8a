import type { AttributeHolder } from "../../common/concept-properties.js";
import { groupBy, reachable, unique } from "../../common/collections.js";
import type { Eventually } from "../../common/eventually.js";
import { isSameName } from "../../common/same-name.js";
import { searchForm } from "../../common/search-forms.js";
import { MAX_PAGE_SIZE, type Ordering, type PagedList, unsortedList } from "../../common/paging.js";
import { isStorable } from "../../common/text.js";
import type { BatchedReads } from "../../db/batched-reads.js";
import { ROW_BY_ROW, sql } from "../../db/database.js";
import type { Concept } from "../concepts.js";
import { idsAbove, type Link } from "../edges.js";
import { attributesQuery, type Declarations, declarationsOf } from "../properties/declarations.js";
import * as lists from "./concept-lists.js";
import type { GraphState } from "./graph-state.js";
import type { Lineage } from "./lineage.js";
import { labelOrdering, siblingOrdering } from "./ordering.js";
import { allInRelease, descendantsInRelease } from "./release-lists.js";
import { type Snapshot, TOP } from "./snapshot.js";

export interface SiblingOptions extends lists.ListOptions {
  /** To sort in, best first. With none, it is the graph's. */
  languages?: readonly string[];
}

/** One state of a taxonomy, as one request reads it: from memory if it is there, and otherwise from the database. */
export class Taxonomy {
  readonly #attributes: Partial<Record<AttributeHolder, Promise<Declarations["attributes"]>>> = {};
  #declarations: Promise<Declarations> | undefined;

  constructor(
    readonly graph: GraphState,
    readonly reads: BatchedReads,
    readonly snapshot: Snapshot | undefined,
  ) {}

  concept(id: number | null | undefined): Eventually<Concept | null> {
    if (id == null) return null;
    if (this.snapshot) return this.snapshot.concept(id) ?? null;
    return this.reads.row<Concept>("concepts", id).then((row) => (row?.graphId === this.graph.id ? row : null));
  }

  conceptByKey(key: string): Eventually<Concept | null> {
    if (this.snapshot) return this.snapshot.conceptByKey(key) ?? null;
    return this.reads.rowByKey<Concept>("concepts", this.graph.id, key);
  }

  /** Those that have the slug, or once had it. */
  conceptsWithSlug(slug: string): Eventually<readonly Concept[]> {
    if (this.snapshot) return this.snapshot.conceptsWithSlug(slug);
    if (!isStorable(slug)) return [];
    return this.reads.source.rows<Concept>(sql`
      SELECT * FROM concepts WHERE graph_id = ${this.graph.id} AND slug = ${slug}
      UNION SELECT * FROM concepts WHERE graph_id = ${this.graph.id} AND former_slugs ? ${slug}`);
  }

  /** The other concepts in use that have its label, in any case. */
  async namesakes({ id, label }: Concept): Promise<Concept[]> {
    const named = this.snapshot?.names.withName(searchForm(label)) ?? (await this.#readNamed(id));
    return named.filter((other) => other.id !== id && !other.deprecated && isSameName(other.label, label));
  }

  attributesOf(holder: AttributeHolder): Promise<Declarations["attributes"]> {
    return (this.#attributes[holder] ??= this.reads.source.rows(attributesQuery(this.graph.id, holder)));
  }

  declarations(): Eventually<Declarations> {
    if (this.snapshot) return this.snapshot.declarations;
    this.#declarations ??= this.reads.source.rows<Declarations>(declarationsOf(this.graph.id)).then(([row]) => row);
    return this.#declarations;
  }

  /** The children of a concept, or with `TOP` the roots. */
  children(parentId: number, { includeDeprecated = false, languages = [] }: SiblingOptions = {}): PagedList<Concept> {
    const inMemory = this.snapshot?.children(parentId, includeDeprecated, languages);
    if (inMemory) return inMemory;
    const { id: graphId, language } = this.graph;
    const stored =
      parentId === TOP
        ? this.reads.list(lists.rootsOfGraph(language, { includeDeprecated }), graphId)
        : this.reads.list(lists.childrenOfConcept(language, { includeDeprecated }), parentId);
    return resorted(stored, async (rows) =>
      siblingOrdering(rows, await this.#orderedKeys(parentId), languages, language),
    );
  }

  parents(id: number): PagedList<Concept> {
    const { snapshot, graph } = this;
    const ordering = labelOrdering(graph.language);
    if (!snapshot) return resorted(this.reads.list(lists.parentsOfConcept(graph.language), id), () => ordering);
    return unsortedList(snapshot.parentsOf(id), ordering);
  }

  ancestors(id: number): PagedList<Concept> {
    const { snapshot, graph } = this;
    const ordering = labelOrdering(graph.language);
    if (!snapshot) return resorted(this.reads.list(lists.ancestorsOfConcept(graph.language), id), () => ordering);
    const ancestors = reachable(snapshot.parentsOf(id), (ancestor) => snapshot.parentsOf(ancestor.id));
    return unsortedList([...ancestors], ordering);
  }

  /**
   * This list and `all` can be as long as the graph, so the database sorts them. A release's come from memory, since
   * the database would work the release out from the history each time.
   */
  descendants(id: number, options: lists.ListOptions): PagedList<Concept> {
    const { snapshot, graph } = this;
    if (snapshot && graph.release) return descendantsInRelease(snapshot, id, options);
    return this.reads.list(lists.descendantsOfConcept(graph.language, options), id);
  }

  all(options: lists.ListOptions): PagedList<Concept> {
    const { snapshot, graph } = this;
    if (snapshot && graph.release) return allInRelease(snapshot, options);
    return this.reads.list(lists.conceptsOfGraph(graph.language, options), graph.id);
  }

  lineage(id: number): Eventually<Lineage> {
    if (this.snapshot) return this.snapshot;
    return this.reads.batched(["lineage"], id, async (ids) => {
      const lineageOfAll = await this.#readLineage(unique(ids));
      return ids.map(() => lineageOfAll);
    });
  }

  /** The concepts that have this one's label among their names. */
  #readNamed(id: number): Promise<Concept[]> {
    return this.reads.batched(["named", this.graph.id], id, async (ids) => {
      const rows = await this.reads.source.rows<Concept & { ownId: number }>(sql`
        SELECT other.*, own.id AS own_id FROM concepts AS own
        CROSS JOIN LATERAL (SELECT * FROM concepts WHERE names @> own.names[1:1] ${ROW_BY_ROW}) AS other
        WHERE own.id = ANY(${ids}::int[]) AND other.graph_id = ${this.graph.id}`);
      const byOwnId = groupBy(rows, ({ ownId }) => ownId);
      return ids.map((ownId) => byOwnId.get(ownId) ?? []);
    });
  }

  async #readLineage(ids: number[]): Promise<Lineage> {
    const { source } = this.reads;
    const links = await source.rows<Link>(sql`
      SELECT parent_id, child_id FROM edges WHERE child_id = ANY(ARRAY(${idsAbove(sql`unnest(${ids}::int[])`)})) ORDER BY id`);
    const conceptIds = unique([...ids, ...links.map(({ parentId }) => parentId)]);
    const rows = await source.rows<Concept>(sql`SELECT * FROM concepts WHERE id = ANY(${conceptIds}::int[])`);
    const concepts = new Map(rows.map((concept) => [concept.id, concept]));
    const byChild = groupBy(links, ({ childId }) => childId);
    return {
      concept: (id) => concepts.get(id),
      parentsOf: (id) => (byChild.get(id) ?? []).flatMap(({ parentId }) => concepts.get(parentId) ?? []),
    };
  }

  #orderedKeys(parentId: number): Promise<string[]> {
    return this.reads.batched(["order", this.graph.id], parentId, async (ids) => {
      const rows = await this.reads.source.rows<{ id: number; keys: string[] }>(sql`
        SELECT coalesce(parent_id, ${TOP}) AS id, keys FROM sibling_orders
        WHERE graph_id = ${this.graph.id} AND coalesce(parent_id, ${TOP}) = ANY(${ids}::int[])`);
      const byId = new Map(rows.map(({ id, keys }) => [id, keys]));
      return ids.map((id) => byId.get(id) ?? []);
    });
  }
}

/**
 * A list that fits on one page is sorted again here, as it would be in memory. The database sorts only in the graph's
 * language, and its ICU may be too old to know an emoji, or where a Chinese character now goes.
 */
function resorted(
  stored: PagedList<Concept>,
  orderingOf: (rows: Concept[]) => Eventually<Ordering<Concept>>,
): PagedList<Concept> {
  return {
    count: () => stored.count(),
    async page(request) {
      const { rows, hasNextPage } = await stored.page({ first: MAX_PAGE_SIZE });
      if (hasNextPage) return stored.page(request);
      return unsortedList(rows, await orderingOf(rows)).page(request);
    },
  };
}
