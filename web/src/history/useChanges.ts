import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { refreshCount } from "../api/client";
import type { ChangePageFragment, ListedChangeFragment } from "../api/generated/graphql";

/** The server's limit. */
const MAX_PAGE_SIZE = 1000;

export type ReadChanges = (page: { first: number; after?: string }) => Promise<ChangePageFragment | undefined>;

interface Listed {
  changes: ListedChangeFragment[];
  totalCount: number;
  hasOlder: boolean;
}

/** How far down the list goes: to the revision `oldestRevision`, and then `extraCount` changes more. */
interface Reach {
  oldestRevision: number;
  extraCount: number;
}

async function readDownTo(read: ReadChanges, { oldestRevision, extraCount }: Reach, first: number): Promise<Listed> {
  const edges: ChangePageFragment["edges"] = [];
  for (;;) {
    const page = await read({ first, after: edges.at(-1)?.cursor });
    edges.push(...(page?.edges ?? []));
    const wanted = edges.filter(({ node }) => node.revision >= oldestRevision).length + extraCount;
    const hasOlder = edges.length > wanted;
    if (hasOlder || !page?.pageInfo.hasNextPage)
      return { changes: edges.slice(0, wanted).map(({ node }) => node), totalCount: page?.totalCount ?? 0, hasOlder };
  }
}

interface ChangeListState {
  data?: Listed;
  error?: Error;
  loading: boolean;
  refetch: () => Promise<void>;
  showOlder: () => void;
}

/**
 * The newest changes, kept fresh. After a refresh it reads again all that has been shown, where an Apollo query would
 * fall back to its first page. For one list, `read` must stay the same function. For another, give the caller a new `key`.
 */
export function useChanges(read: ReadChanges, pageSize: number): ChangeListState {
  const refreshes = useReactiveVar(refreshCount);
  const [state, setState] = useState<{ data?: Listed; error?: Error; loading: boolean }>({ loading: true });
  const [rereadCount, setRereadCount] = useState(0);
  const shown = useRef({ count: 0, oldestRevision: Infinity, wantsMore: true });

  useEffect(() => {
    let isCurrent = true;
    const { count, oldestRevision, wantsMore } = shown.current;
    // One more than is wanted, to learn whether there are older ones.
    const first = Math.min(count + pageSize + 1, MAX_PAGE_SIZE);
    readDownTo(read, { oldestRevision, extraCount: wantsMore ? pageSize : 0 }, first).then(
      (data) => {
        if (!isCurrent) return;
        const last = data.changes.at(-1);
        shown.current = { count: data.changes.length, oldestRevision: last?.revision ?? Infinity, wantsMore: !last };
        setState({ data, loading: false });
      },
      (error: unknown) => {
        if (isCurrent) setState(({ data }) => ({ data, error: error as Error, loading: false }));
      },
    );
    return () => {
      isCurrent = false;
    };
  }, [read, pageSize, refreshes, rereadCount]);

  function readAgain(): void {
    setState(({ data }) => ({ data, loading: true }));
    setRereadCount(rereadCount + 1);
  }
  function showOlder(): void {
    shown.current.wantsMore = true;
    readAgain();
  }
  return { ...state, refetch: () => Promise.resolve(readAgain()), showOlder };
}
