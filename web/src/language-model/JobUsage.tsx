import type { ReactNode } from "react";
import type { UsageFragment } from "../api/generated/graphql";
import { counted } from "../ui/format";

/** What a job has cost, and while it runs, what it expects to. */
export function JobUsage({ usage, isRunning }: { usage: UsageFragment; isRunning: boolean }): ReactNode {
  const { model, expectedRequests, maxRequests, requests, storedAnswers, inputTokens, outputTokens } = usage;
  return (
    <p className="muted">
      {isRunning &&
        `Expecting up to ${counted(expectedRequests, "request")}, with a budget of ${maxRequests.toLocaleString()}. `}
      Sent {counted(requests, "request")} to {model}: {counted(inputTokens, "token")} in,{" "}
      {outputTokens.toLocaleString()} out.
      {storedAnswers > 0 && ` Stored answers settled ${counted(storedAnswers, "question")}.`}
    </p>
  );
}
