import { useSubscription } from "@apollo/client/react";
import { useRef, useState } from "react";
import { refresh } from "../api/client";
import { GraphChangesDocument } from "../api/generated/graphql";

/** A burst of other people's changes is read once. */
const SETTLE_MS = 200;

/** Reads the screen again after each change to a graph. */
export function FollowChanges({ graph, revision }: { graph: string; revision: number }): null {
  // From the revision first shown, so that no change is missed while the socket connects or reconnects.
  const [afterRevision] = useState(revision);
  const timer = useRef<number>(undefined);
  function onData(): void {
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      void refresh();
    }, SETTLE_MS);
  }
  useSubscription(GraphChangesDocument, { variables: { graph, afterRevision }, ignoreResults: true, onData });
  return null;
}
