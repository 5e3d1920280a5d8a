import { skipToken, useSubscription } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { type TrialFragment, TrialStatusDocument } from "../api/generated/graphql";
import { sendUpload, type Upload } from "./upload";

export interface Trial {
  job?: TrialFragment;
  error?: Error;
}

/** The dry run of this very upload. That of an earlier one is never given, so that none is imported under another's figures. */
export function useTrial(graph: string, upload: Upload): Trial {
  const [lastSent, setLastSent] = useState<{ upload: Upload; jobId?: string; error?: Error }>();
  useEffect(() => {
    if (!upload.file) return;
    const superseded = new AbortController();
    const { signal } = superseded;
    sendUpload(graph, upload, { dryRun: true, signal }).then(
      (jobId) => signal.aborted || setLastSent({ upload, jobId }),
      (error: unknown) => signal.aborted || setLastSent({ upload, error: error as Error }),
    );
    return () => superseded.abort();
  }, [graph, upload]);

  const sent = lastSent?.upload === upload ? lastSent : undefined;
  const id = sent?.jobId;
  const { data, error } = useSubscription(
    TrialStatusDocument,
    id ? { variables: { id }, fetchPolicy: "no-cache" } : skipToken,
  );
  if (!id) return { error: sent?.error };
  const job = data?.jobStatus;
  return job?.__typename === "ImportJob" && job.id === id ? { job } : { error };
}
