import { useQuery } from "@apollo/client/react";
import { useEffect, useEffectEvent } from "react";
import { type QueuedFragment, QueueDocument, type QueueQuery } from "../api/generated/graphql";
import { useGraphKey, useUrlState } from "../api/routes";
import { queueView } from "./Filters";
import type { Line } from "./line";
import { type Cursor, useCursor } from "./useCursor";

interface Queue {
  query: { error?: Error; loading: boolean; data?: unknown; refetch: () => Promise<unknown> };
  page?: NonNullable<QueueQuery["graph"]>["reviewQueue"];
  /** The graph's revision when the page was read. */
  revision: number;
  /** The page without what has been decided since. */
  items: QueuedFragment[];
  /** Absent past the last row, and while another page or filter is on its way. */
  item?: QueuedFragment;
  /** Whether more rows are to come where there is no current one. */
  isLoading: boolean;
  cursor: Cursor;
  /** Moving past the last row turns the page. */
  moveTo: (index: number) => void;
}

/** The page of the queue that the URL asks for, and the reviewer's place in it. */
export function useQueue({ knownFrom }: Line): Queue {
  const graph = useGraphKey();
  const [params, changeUrl] = useUrlState();
  const variables = { graph, ...queueView(params) };
  const query = useQuery(QueueDocument, { variables, fetchPolicy: "no-cache" });
  // The last filter's rows stay while the next are read, but not if that read fails.
  const read = (query.data ?? (query.error ? undefined : query.previousData))?.graph;
  const page = read?.reviewQueue;
  const revision = read?.revision ?? 0;

  const isDecided = (id: string): boolean => revision < (knownFrom[id] ?? 0);
  const items = page?.nodes.filter(({ id }) => !isDecided(id)) ?? [];
  const choices = query.data ? items : [];
  const ids = choices.map(({ id }) => id);
  const cursor = useCursor(JSON.stringify(variables), ids, isDecided);
  const item = choices.at(cursor.index);
  const nextPage = query.data && page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : undefined;

  function moveTo(index: number): void {
    if (index in choices) cursor.moveTo(index);
    else if (index > 0 && nextPage) changeUrl({ after: nextPage });
  }

  // Decided rows make room for later ones. Only if none has come does the page turn.
  const isPastPage = !item && items.length === page?.nodes.length;
  const goOn = useEffectEvent(() => moveTo(items.length));
  useEffect(() => {
    if (isPastPage && nextPage) goOn();
  }, [isPastPage, nextPage]);

  return { query, page, revision, items, item, isLoading: !query.data || Boolean(nextPage), cursor, moveTo };
}
