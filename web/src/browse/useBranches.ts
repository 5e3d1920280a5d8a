import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { client, freshness } from "../api/client";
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

export interface Wanted {
  /** By concept, the least number of pages of its children. */
  pages: ReadonlyMap<string, number>;
  /** Ids from a root down. Each branch on the way is read as far as the next of them. */
  sought: readonly string[];
}

interface Branches {
  branches: ReadonlyMap<string, Branch>;
  /** False while `branches` answers an earlier wish, or shows an earlier state of the graph. */
  isCurrent: boolean;
  error?: Error;
}

export async function readPage(graph: string, id: string, after?: string | null): Promise<BranchFragment | undefined> {
  const fetchPolicy = "no-cache";
  const page = { first: after ? PAGE_SIZES.later : PAGE_SIZES.first, after };
  if (id === TOP)
    return (await client.query({ query: RootsDocument, variables: { graph, ...page }, fetchPolicy })).data?.graph
      ?.roots;
  const node = (await client.query({ query: ChildrenDocument, variables: { id, ...page }, fetchPolicy })).data?.node;
  return node?.__typename === "Concept" ? node.children : undefined;
}

/** The children of each wanted concept. They are read again when the graph changes. */
export function useBranches(graph: string, wanted: Wanted): Branches {
  const version = useReactiveVar(freshness);
  const [state, setState] = useState<Omit<Branches, "isCurrent"> & { wanted?: Wanted; version?: number }>({
    branches: new Map(),
  });
  const pages = useRef({ version, read: new Map<string, ReturnType<typeof readPage>>() });
  /** A branch never gets shorter than it has been shown, or the rows in view might go. */
  const pageCounts = useRef(new Map<string, number>());

  useEffect(() => {
    if (pages.current.version !== version) pages.current = { version, read: new Map() };
    const { read } = pages.current;
    const soughtBelow = new Map(wanted.sought.map((id, index) => [wanted.sought[index - 1] ?? TOP, id]));

    async function readBranch(id: string, count: number): Promise<[string, Branch]> {
      const branch: Branch = { nodes: [], pageCount: 0, hasMore: true };
      const isEnough = (): boolean =>
        branch.pageCount >= Math.max(count, pageCounts.current.get(id) ?? 0) &&
        (!soughtBelow.has(id) || branch.nodes.some((child) => child.id === soughtBelow.get(id)));
      for (let after: string | null | undefined; branch.hasMore && !isEnough(); branch.pageCount++) {
        const name = `${id} ${branch.pageCount}`;
        const reading: ReturnType<typeof readPage> = read.get(name) ?? readPage(graph, id, after);
        read.set(name, reading);
        const found = await reading;
        branch.nodes.push(...(found?.nodes ?? []));
        [branch.hasMore, after] = [found?.pageInfo.hasNextPage ?? false, found?.pageInfo.endCursor];
      }
      pageCounts.current.set(id, branch.pageCount);
      return [id, branch];
    }
    let isLatest = true;
    Promise.all([...wanted.pages].map(([id, count]) => readBranch(id, count))).then(
      (branches) => isLatest && setState({ branches: new Map(branches), wanted, version }),
      (error: unknown) => isLatest && setState(({ branches }) => ({ branches, error: error as Error })),
    );
    return () => void (isLatest = false);
  }, [graph, wanted, version]);
  return { ...state, isCurrent: state.wanted === wanted && state.version === version };
}
