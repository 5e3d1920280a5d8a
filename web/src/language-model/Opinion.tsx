import type { ReactNode } from "react";
import type { ClaimFragment } from "../api/generated/graphql";

/** The language model's own words, marked so that nobody takes them for a fact or for a colleague's. */
export function Opinion({ of: { opinion } }: { of: Pick<ClaimFragment, "opinion"> }): ReactNode {
  if (!opinion) return null;
  return (
    <p className="opinion muted">
      <span className="badge" title={opinion.model}>
        Language model
      </span>{" "}
      {opinion.reason}
    </p>
  );
}
