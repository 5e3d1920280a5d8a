import { skipToken, useSubscription } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { type TrialFragment, TrialStatusDocument } from "../api/generated/graphql";
import { sendUpload, type Upload } from "./upload";

export interface Trial {
  job?: TrialFragment;
  error?: Error;
}

/** Sends `upload` as a dry run. It never gives an earlier upload's result, so no file is imported on another's preview. */
export function useTrial(graph: string, upload: Upload): Trial {
  const [lastSent, setLastSent] = useState<{ upload: Upload; jobId?: string; error?: Error }>();
  useEffect(() => {
    if (!upload.file) return;
    const controller = new AbortController();
    const { signal } = controller;
    sendUpload(graph, upload, { dryRun: true, signal }).then(
      (jobId) => {
        if (!signal.aborted) setLastSent({ upload, jobId });
      },
      (error: unknown) => {
        if (!signal.aborted) setLastSent({ upload, error: error as Error });
      },
    );
    return () => controller.abort();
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
