import { useEffect, useState } from "react";
import { readOnce } from "../api/client";
import { OutlineDocument } from "../api/generated/graphql";
import { type Outline, outlineOf } from "./outline";

interface ReadOutline {
  outline?: Outline;
  error?: Error;
}

/** It is large, so it is read again only when `stamp` changes, and not at all without one. */
export function useOutline(graph: string, stamp?: string | number): ReadOutline & { retry: () => void } {
  const [read, setRead] = useState<ReadOutline>({});
  const [attempts, setAttempts] = useState(0);
  useEffect(() => {
    if (stamp === undefined) return;
    let isLatest = true;
    readOnce(OutlineDocument, { graph }).then(
      (data) => isLatest && setRead({ outline: outlineOf(data.graph?.outline.entries ?? []) }),
      (error: unknown) => isLatest && setRead(({ outline }) => ({ outline, error: error as Error })),
    );
    return () => {
      isLatest = false;
    };
  }, [graph, stamp, attempts]);
  return { ...(stamp !== undefined && read), retry: () => setAttempts(attempts + 1) };
}
