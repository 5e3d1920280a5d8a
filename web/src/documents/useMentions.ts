import { useReactiveVar } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { readOnce, refreshCount } from "../api/client";
import { DocumentMentionsDocument, type MarkedMentionFragment } from "../api/generated/graphql";
import { useGraphKey } from "../api/routes";
import type { TextRange } from "./parts";

/** The end of a marking is no change to the graph, so nothing announces it. */
const MARKING_POLL_MS = 2000;

interface Reading {
  part: TextRange;
  mentions: MarkedMentionFragment[];
  /** The graph's, when the reading began. */
  revision: number;
  /** Whether the spans lag behind the edits. */
  isMarking: boolean;
}

/** The cursor from which the mentions go on after a place in the text. */
interface Bookmark {
  end: number;
  cursor?: string | null;
}

/** The mentions in one part of a document, read again with each change. The reading is absent until they have come. */
export function useMentions(id: string, { start, end }: TextRange): { reading?: Reading; error?: Error } {
  const graph = useGraphKey();
  const refreshes = useReactiveVar(refreshCount);
  const bookmarks = useRef<Bookmark[]>([]);
  const [{ reading, error }, setState] = useState<{ reading?: Reading; error?: Error }>({});

  useEffect(() => {
    const stopping = new AbortController();
    let timer: number | undefined;
    async function follow(): Promise<void> {
      const outcome = await readPart({ graph, id }, { start, end }, bookmarks.current, stopping.signal).then(
        (reading) => ({ reading, error: undefined }),
        (error: unknown) => ({ reading: undefined, error: error as Error }),
      );
      if (stopping.signal.aborted) return;
      setState(outcome);
      if (outcome.reading?.isMarking) timer = window.setTimeout(() => void follow(), MARKING_POLL_MS);
    }
    void follow();
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [graph, id, start, end, refreshes]);

  return { reading: reading?.part.start === start ? reading : undefined, error };
}

/** Mentions come in pages from the top. Each page leaves a bookmark, so that those before a part are read only once. */
async function readPart(
  document: { graph: string; id: string },
  part: TextRange,
  bookmarks: Bookmark[],
  signal: AbortSignal,
): Promise<Reading> {
  const reading: Reading = { part, mentions: [], revision: Infinity, isMarking: false };
  let after = bookmarks.findLast(({ end }) => end <= part.start)?.cursor;
  do {
    const { graph } = await readOnce(DocumentMentionsDocument, { ...document, after });
    reading.revision = Math.min(reading.revision, graph?.revision ?? 0);
    reading.isMarking ||= graph?.isMarking ?? false;
    const { nodes = [], pageInfo } = graph?.document?.mentions ?? {};
    reading.mentions.push(...nodes.filter(({ span }) => part.start < span.end && span.start < part.end));
    const end = nodes.at(-1)?.span.end ?? 0;
    if (end > (bookmarks.at(-1)?.end ?? 0)) bookmarks.push({ end, cursor: pageInfo?.endCursor });
    after = pageInfo?.hasNextPage && end < part.end ? pageInfo.endCursor : undefined;
  } while (after && !signal.aborted);
  return reading;
}
