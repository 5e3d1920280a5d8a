import type { ReactNode } from "react";

export function Loading({ children = "Loading…" }: { children?: string }): ReactNode {
  return (
    <p role="status" className="loading muted">
      {children}
    </p>
  );
}

export function Failure({ error }: { error?: { message: string } | null }): ReactNode {
  return (
    error && (
      <p role="alert" className="failure">
        {error.message}
      </p>
    )
  );
}

/** What stands where a query's data would: its error, or that it is on its way. */
export function Pending({
  of,
  children,
}: {
  of: { error?: Error; loading: boolean; data?: unknown };
  children?: string;
}): ReactNode {
  return of.error ? <Failure error={of.error} /> : of.loading && !of.data && <Loading>{children}</Loading>;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p className="muted">{children}</p>
    </div>
  );
}
