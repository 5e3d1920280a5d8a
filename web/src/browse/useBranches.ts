import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { client, freshness } from "../api/client";
import { type BranchFragment, ChildrenDocument, RootsDocument } from "../api/generated/graphql";

/** Stands for the parent of the roots. */
export const TOP = "";

export interface Branch {
  nodes: BranchFragment["nodes"];
  hasMore: boolean;
}

async function readPage(graph: string, id: string, after?: string | null): Promise<BranchFragment | undefined> {
  const fetchPolicy = "no-cache";
  if (id === TOP)
    return (await client.query({ query: RootsDocument, variables: { graph, after }, fetchPolicy })).data?.graph?.roots;
  const node = (await client.query({ query: ChildrenDocument, variables: { id, after }, fetchPolicy })).data?.node;
  return node?.__typename === "Concept" ? node.children : undefined;
}

/** The children of each open concept, for as many pages as `wanted` says. They are read again when the graph changes. */
export function useBranches(
  graph: string,
  wanted: ReadonlyMap<string, number>,
): { branches: ReadonlyMap<string, Branch>; error?: Error } {
  const version = useReactiveVar(freshness);
  const [state, setState] = useState<ReturnType<typeof useBranches>>({ branches: new Map() });
  const pages = useRef({ version, read: new Map<string, ReturnType<typeof readPage>>() });

  useEffect(() => {
    if (pages.current.version !== version) pages.current = { version, read: new Map() };
    const { read } = pages.current;
    async function readBranch(id: string, count: number): Promise<[string, Branch]> {
      const branch: Branch = { nodes: [], hasMore: true };
      for (let page = 0, after: string | null | undefined; page < count && branch.hasMore; page++) {
        const reading: ReturnType<typeof readPage> = read.get(`${id} ${page}`) ?? readPage(graph, id, after);
        read.set(`${id} ${page}`, reading);
        const found = await reading;
        branch.nodes.push(...(found?.nodes ?? []));
        [branch.hasMore, after] = [found?.pageInfo.hasNextPage ?? false, found?.pageInfo.endCursor];
      }
      return [id, branch];
    }
    let isCurrent = true;
    Promise.all([...wanted].map(([id, count]) => readBranch(id, count))).then(
      (branches) => isCurrent && setState({ branches: new Map(branches) }),
      (error: unknown) => isCurrent && setState(({ branches }) => ({ branches, error: error as Error })),
    );
    return () => void (isCurrent = false);
  }, [graph, wanted, version]);
  return state;
}
