import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link, Outlet } from "react-router";
import { AccessProvider, useAccess } from "../api/access";
import { isOffline } from "../api/client";
import { keyProblem } from "../api/key";
import { Confirmation } from "./Confirmation";
import { KeyPrompt } from "./KeyPrompt";
import { useFocusRescue } from "./useFocusRescue";
import { ViewerNotice } from "./ViewerNotice";

/** What keeps this browser from writing, if anything does. */
function Standing(): ReactNode {
  const isAway = useReactiveVar(isOffline);
  const needsKey = useReactiveVar(keyProblem);
  const { key } = useAccess();
  // The prompt's own button says that a key is needed.
  if (needsKey) return null;
  if (isAway) return <span className="badge warn">The server is away. Reconnecting…</span>;
  return key?.role === "READER" && <span className="badge">Read only</span>;
}

function Pages(): ReactNode {
  return useAccess().key?.role === "VIEWER" ? <ViewerNotice /> : <Outlet />;
}

export function Shell(): ReactNode {
  useFocusRescue();
  return (
    <AccessProvider>
      <header className="top">
        <Link to="/" className="brand">
          <img src="/icon.svg" alt="" width="24" height="24" />
          Taxograft
        </Link>
        <span role="status" className="grow">
          <Standing />
        </span>
        <a href="/graphiql">GraphiQL</a>
        <input
          aria-label="Your name, for the history"
          placeholder="Your name"
          maxLength={200}
          defaultValue={localStorage.getItem("actor") ?? ""}
          onChange={({ target }) => localStorage.setItem("actor", target.value.trim())}
        />
        <KeyPrompt />
      </header>
      <Pages />
      <Confirmation />
    </AccessProvider>
  );
}

export function Page({
  title,
  lead,
  actions,
  children,
}: {
  title: string;
  lead?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="page">
      <title>{`${title} · Taxograft`}</title>
      <div className="row">
        <div className="grow">
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions}
      </div>
      {children}
    </main>
  );
}
