// Finding the way in a taxonomy, as a storefront does: by old keys, by slugs, and level by level.
import { unique } from "../../common/collections.js";
import { andThen, type Eventually } from "../../common/eventually.js";
import { MAX_PAGE_SIZE, type PagedList } from "../../common/paging.js";
import { quoted, Refusal } from "../../common/refusal.js";
import type { Concept } from "../concepts.js";
import { withPlainLatin } from "../../common/plain-latin.js";
import { foldSlug } from "../properties/slugs.js";
import { TOP } from "./snapshot.js";
import type { Taxonomy } from "./taxonomy.js";

/** The concept itself while it is in use, or else the one that has taken its place in the end. Null if none has. */
export async function successorOf(taxonomy: Taxonomy, start: Concept | null): Promise<Concept | null> {
  // A file can make two concepts replace each other.
  const passed = new Set<number>();
  let concept = start;
  while (concept?.deprecated && !passed.has(concept.id)) {
    passed.add(concept.id);
    concept = await taxonomy.concept(concept.replacedById);
  }
  return concept?.deprecated ? null : concept;
}

/** A deprecated concept that nothing has replaced stands for itself. */
export function conceptOrSuccessor(taxonomy: Taxonomy, key: string): Eventually<Concept | null> {
  return andThen(taxonomy.conceptByKey(key), (concept) =>
    concept?.deprecated ? successorOf(taxonomy, concept).then((successor) => successor ?? concept) : concept,
  );
}

export async function requireConceptWithKey(taxonomy: Taxonomy, key: string, field: string): Promise<Concept> {
  const concept = await conceptOrSuccessor(taxonomy, key);
  if (!concept) throw new Refusal("NOT_FOUND", `The graph has no concept with the key ${quoted(key)}.`, [field]);
  return concept;
}

/** Follows slugs down from the roots. A former slug, or that of a merged concept, leads to its successor. */
export async function conceptAtPath(taxonomy: Taxonomy, slugs: readonly string[]): Promise<Concept | null> {
  let concept: Concept | null = null;
  for (const slug of slugs) {
    const parentId: number = concept?.id ?? TOP;
    const [given, plain] = [slug, withPlainLatin(slug)].map(foldSlug);
    concept = await childWithSlug(taxonomy, parentId, given);
    // Slugs once kept letters such as ł, and a site's URLs outlive a graph that is imported anew.
    if (!concept && plain !== given) concept = await childWithSlug(taxonomy, parentId, plain);
    if (!concept) return null;
  }
  return concept;
}

async function childWithSlug(taxonomy: Taxonomy, parentId: number, slug: string): Promise<Concept | null> {
  const candidates = await Promise.all(
    (await taxonomy.conceptsWithSlug(slug)).map(async (concept) => {
      const parents = (await taxonomy.lineage(concept.id)).parentsOf(concept.id);
      const isRoot = parents.every(({ deprecated }) => deprecated);
      const isHere = parentId === TOP ? isRoot : parents.some(({ id }) => id === parentId);
      return { concept, isHere, hasParents: parents.length > 0 };
    }),
  );
  const here = candidates.filter(({ isHere }) => isHere).map(({ concept }) => concept);
  const current = here.filter(({ deprecated }) => !deprecated).sort((a, b) => a.id - b.id);
  const inUse = current.find((concept) => concept.slug === slug) ?? current.at(0);
  if (inUse) return inUse;

  // A merged concept has lost its parents, so it may have stood anywhere. It counts if no other had its slug.
  const retired = candidates.filter(({ concept, isHere, hasParents }) => concept.deprecated && (isHere || !hasParents));
  const successors = await Promise.all(retired.map(({ concept }) => successorOf(taxonomy, concept)));
  const ids = unique(successors.flatMap((successor) => successor?.id ?? []));
  if (ids.length === 1) return taxonomy.concept(ids[0]);
  for (const id of ids) {
    const lineage = await taxonomy.lineage(id);
    if (lineage.parentsOf(id).some((parent) => parent.id === parentId)) return taxonomy.concept(id);
  }
  return null;
}

export interface TreeEntry {
  concept: Concept;
  children: TreeEntry[];
}

export interface TreeRequest {
  parentId: number;
  depth: number;
  languages: readonly string[];
  /** Whether a concept with several parents stands only under the first that is reached. */
  isOnceEach?: boolean;
  /** Is told how many entries are about to be added, and may refuse to go on. */
  charge: (count: number) => void;
}

/** Some levels below a concept, or with `TOP` from the roots. */
export async function treeOf(taxonomy: Taxonomy, request: TreeRequest): Promise<TreeEntry[]> {
  const top: TreeEntry[] = [];
  const reached = new Set<number>();
  const isListed = ({ id }: Concept): boolean => !request.isOnceEach || reached.size < reached.add(id).size;
  let level = [{ parentId: request.parentId, entries: top }];
  for (let depth = 1; depth <= request.depth && level.length > 0; depth++) {
    const childLists = await Promise.all(
      level.map(({ parentId }) => wholeList(taxonomy.children(parentId, request), request.charge)),
    );
    level = level.flatMap(({ entries }, index) =>
      childLists[index].filter(isListed).map((concept) => {
        const children: TreeEntry[] = [];
        entries.push({ concept, children });
        return { parentId: concept.id, entries: children };
      }),
    );
  }
  return top;
}

/** `onPage` is told the length of each page, and may refuse to go on. */
async function wholeList<Row>(list: PagedList<Row>, onPage: (length: number) => void): Promise<Row[]> {
  const all: Row[] = [];
  let after: string | undefined;
  for (;;) {
    const { rows, hasNextPage, cursorOf } = await list.page({ first: MAX_PAGE_SIZE, after });
    onPage(rows.length);
    all.push(...rows);
    if (!hasNextPage) return all;
    after = cursorOf(rows[rows.length - 1]);
  }
}
