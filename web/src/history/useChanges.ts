import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { freshness } from "../api/client";
import type { ChangePageFragment, ListedChangeFragment } from "../api/generated/graphql";

const MAX_PAGE_SIZE = 1000;

export type ReadChanges = (page: { first: number; after?: string }) => Promise<ChangePageFragment | undefined>;

interface Listed {
  changes: ListedChangeFragment[];
  totalCount: number;
  hasOlder: boolean;
}

/** How far down the list goes: to the revision `oldest`, and then `extra` changes more. */
interface Reach {
  oldest: number;
  extra: number;
}

async function readDownTo(read: ReadChanges, { oldest, extra }: Reach, first: number): Promise<Listed> {
  const edges: ChangePageFragment["edges"] = [];
  for (;;) {
    const page = await read({ first, after: edges.at(-1)?.cursor });
    edges.push(...(page?.edges ?? []));
    const wanted = edges.filter(({ node }) => node.revision >= oldest).length + extra;
    const hasOlder = edges.length > wanted;
    if (hasOlder || !page?.pageInfo.hasNextPage)
      return { changes: edges.slice(0, wanted).map(({ node }) => node), totalCount: page?.totalCount ?? 0, hasOlder };
  }
}

interface Changes {
  data?: Listed;
  error?: Error;
  loading: boolean;
  refetch: () => Promise<void>;
  showOlder: () => void;
}

/**
 * The newest changes, kept fresh. It reads again all that has been shown, where a query would fall back to its first
 * page. `read` must keep its identity, and the caller its `key`, for as long as the list is the same.
 */
export function useChanges(read: ReadChanges, pageSize: number): Changes {
  const fresh = useReactiveVar(freshness);
  const [state, setState] = useState<{ data?: Listed; error?: Error; loading: boolean }>({ loading: true });
  const [asked, setAsked] = useState(0);
  const shown = useRef({ count: 0, oldest: Infinity, wantsMore: true });

  useEffect(() => {
    let isCurrent = true;
    const { count, oldest, wantsMore } = shown.current;
    const first = Math.min(count + pageSize + 1, MAX_PAGE_SIZE);
    readDownTo(read, { oldest, extra: wantsMore ? pageSize : 0 }, first).then(
      (data) => {
        if (!isCurrent) return;
        const last = data.changes.at(-1);
        shown.current = { count: data.changes.length, oldest: last?.revision ?? Infinity, wantsMore: !last };
        setState({ data, loading: false });
      },
      (error: unknown) => isCurrent && setState(({ data }) => ({ data, error: error as Error, loading: false })),
    );
    return () => {
      isCurrent = false;
    };
  }, [read, pageSize, fresh, asked]);

  function readAgain(): void {
    setState(({ data }) => ({ data, loading: true }));
    setAsked(asked + 1);
  }
  function showOlder(): void {
    shown.current.wantsMore = true;
    readAgain();
  }
  return { ...state, refetch: () => Promise.resolve(readAgain()), showOlder };
}
