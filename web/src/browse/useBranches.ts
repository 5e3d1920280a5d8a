import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { readOnce, refreshCount } from "../api/client";
import { type BranchFragment, ChildrenDocument, RootsDocument } from "../api/generated/graphql";

/** Stands for the parent of the roots. */
export const TOP = "";

/** A branch opens with a short page. One that is read further is long, and worth fewer requests. */
const PAGE_SIZES = { first: 200, later: 1000 };

export interface Branch {
  nodes: BranchFragment["nodes"];
  pageCount: number;
  hasMore: boolean;
}

export interface WantedBranches {
  /** By concept, the least number of pages of its children. */
  pageCounts: ReadonlyMap<string, number>;
  /** Ids from a root down. Each branch on the way is read as far as the next of them. */
  trailToReveal: readonly string[];
}

interface Branches {
  branches: ReadonlyMap<string, Branch>;
  /** False while `branches` answers an earlier `wanted`, or shows an earlier state of the graph. */
  isCurrent: boolean;
  error?: Error;
}

/** What was last read, and what that answered. */
interface Loaded extends Omit<Branches, "isCurrent"> {
  wanted?: WantedBranches;
  refreshes?: number;
}

type PageRequest = Promise<BranchFragment | undefined>;

/** One page of a concept's children, or of the roots. */
export async function readPage(
  graph: string,
  parentId: string,
  after?: string | null,
): Promise<BranchFragment | undefined> {
  const page = { first: after ? PAGE_SIZES.later : PAGE_SIZES.first, after };
  if (parentId === TOP) return (await readOnce(RootsDocument, { graph, ...page })).graph?.roots;
  const { node } = await readOnce(ChildrenDocument, { id: parentId, ...page });
  return node?.__typename === "Concept" ? node.children : undefined;
}

/** The children of each wanted concept. They are read again when the graph changes. */
export function useBranches(graph: string, wanted: WantedBranches): Branches {
  const refreshes = useReactiveVar(refreshCount);
  const [loaded, setLoaded] = useState<Loaded>({ branches: new Map() });
  /** The pages asked for since the last refresh, so that opening one branch does not read the others again. */
  const cache = useRef({ refreshes, requests: new Map<string, PageRequest>() });
  /** A branch never gets shorter than it has been shown, or the rows in view might go. */
  const shownPageCounts = useRef(new Map<string, number>());

  useEffect(() => {
    if (cache.current.refreshes !== refreshes) cache.current = { refreshes, requests: new Map() };
    const { requests } = cache.current;
    const trail = wanted.trailToReveal;
    const childOnTrail = new Map(trail.map((id, index) => [trail[index - 1] ?? TOP, id]));

    function readPageOnce(parentId: string, pageIndex: number, after?: string | null): PageRequest {
      const key = `${parentId} ${pageIndex}`;
      const request = requests.get(key) ?? readPage(graph, parentId, after);
      requests.set(key, request);
      return request;
    }

    async function readBranch(parentId: string, wantedPageCount: number): Promise<[string, Branch]> {
      const branch: Branch = { nodes: [], pageCount: 0, hasMore: true };
      const childId = childOnTrail.get(parentId);
      function isEnough(): boolean {
        const leastPageCount = Math.max(wantedPageCount, shownPageCounts.current.get(parentId) ?? 0);
        if (branch.pageCount < leastPageCount) return false;
        return childId === undefined || branch.nodes.some(({ id }) => id === childId);
      }

      let after: string | null | undefined;
      while (branch.hasMore && !isEnough()) {
        const page: BranchFragment | undefined = await readPageOnce(parentId, branch.pageCount, after);
        branch.nodes.push(...(page?.nodes ?? []));
        branch.hasMore = page?.pageInfo.hasNextPage ?? false;
        branch.pageCount++;
        after = page?.pageInfo.endCursor;
      }
      shownPageCounts.current.set(parentId, branch.pageCount);
      return [parentId, branch];
    }

    let isLatest = true;
    Promise.all([...wanted.pageCounts].map(([parentId, count]) => readBranch(parentId, count))).then(
      (branches) => {
        if (isLatest) setLoaded({ branches: new Map(branches), wanted, refreshes });
      },
      (error: unknown) => {
        if (isLatest) setLoaded(({ branches }) => ({ branches, error: error as Error }));
      },
    );
    return () => {
      isLatest = false;
    };
  }, [graph, wanted, refreshes]);

  const isCurrent = loaded.wanted === wanted && loaded.refreshes === refreshes;
  return { branches: loaded.branches, error: loaded.error, isCurrent };
}
