import type { ReactNode } from "react";

interface PageProps {
  title: string;
  /** A sentence under the title. */
  lead?: ReactNode;
  /** The buttons beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, actions, children }: PageProps): ReactNode {
  return (
    <main className="page">
      <title>{`${title} · Taxograft`}</title>
      <div className="row">
        <div className="grow heading">
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions}
      </div>
      {children}
    </main>
  );
}
