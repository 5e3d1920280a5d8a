import { useSubscription } from "@apollo/client/react";
import { useEffect, useRef, useState } from "react";
import { refresh } from "../api/client";
import { GraphChangesDocument } from "../api/generated/graphql";

/** A burst of other people's changes is read once. */
const SETTLE_MS = 200;
const AWAIT_GRAPH_MS = 2000;

/** Reads the screen again after each change to a graph, and when the graph is deleted. */
export function FollowChanges({ graph, revision }: { graph: string; revision: number }): null {
  // From the revision first shown, so that no change is missed while the socket connects or reconnects.
  const [afterRevision] = useState(revision);
  const timer = useRef<number>(undefined);
  function readSoon(): void {
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      void refresh();
    }, SETTLE_MS);
  }
  useSubscription(GraphChangesDocument, {
    variables: { graph, afterRevision },
    ignoreResults: true,
    onData: readSoon,
    // The stream ends when the graph is deleted, and is refused if that happened before it began.
    onComplete: readSoon,
    onError: readSoon,
  });
  return null;
}

/** A graph that does not exist has no changes to follow, so this looks now and then for it to be restored. */
export function AwaitGraph(): null {
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden) void refresh();
    }, AWAIT_GRAPH_MS);
    return () => clearInterval(timer);
  }, []);
  return null;
}
