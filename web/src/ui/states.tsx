import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { reasonOf } from "../api/failures";
import { isAskingForKey, keyProblem } from "../api/key";

export function Loading({ children = "Loading…" }: { children?: string }): ReactNode {
  return (
    <p role="status" className="loading muted">
      {children}
    </p>
  );
}

interface FailureProps {
  error?: { message: string } | null;
  /** Offered unless the server has refused the request, and so would again. A form needs none: its button retries. */
  retry?: () => void;
  /** Says what failed, where the place of the message does not. */
  lead?: string;
  /** More buttons. */
  children?: ReactNode;
}

/** Says why something failed, and offers what can mend it. */
export function Failure({ error, retry, lead, children }: FailureProps): ReactNode {
  const needsKey = useReactiveVar(keyProblem) !== null && reasonOf(error) === "key";
  if (!error) return null;
  return (
    <p role="alert" className="failure row">
      <span className="grow">
        {lead} {error.message}
      </span>
      {needsKey && (
        <button type="button" onClick={() => isAskingForKey(true)}>
          Enter a key
        </button>
      )}
      {!needsKey && retry && reasonOf(error) !== "refused" && (
        <button type="button" onClick={retry}>
          Retry
        </button>
      )}
      {children}
    </p>
  );
}

interface Query {
  error?: Error;
  loading: boolean;
  data?: unknown;
  refetch?: () => Promise<unknown>;
}

/** A query's error, if it has one, with a button that reads it again. */
export function QueryFailure({ of: { error, refetch } }: { of: Query }): ReactNode {
  // If it fails again, the query has the new error.
  return <Failure error={error} retry={refetch && (() => void refetch().catch(() => undefined))} />;
}

/** What stands where a query's data would: its error, or that it is on its way. */
export function Pending({ of: query, children }: { of: Query; children?: string }): ReactNode {
  if (query.error) return <QueryFailure of={query} />;
  return query.loading && !query.data && <Loading>{children}</Loading>;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p className="muted">{children}</p>
    </div>
  );
}
