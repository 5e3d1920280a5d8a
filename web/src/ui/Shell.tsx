import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Link, Outlet } from "react-router";
import { AccessProvider, useAccess } from "../api/access";
import { storeActor, typedActor } from "../api/actor";
import { isOffline } from "../api/client";
import { keyProblem } from "../api/key";
import { MAX_ACTOR_LENGTH } from "../api/limits";
import { useSingleEnter } from "./clicks";
import { Confirmation } from "./Confirmation";
import { KeyPrompt } from "./KeyPrompt";
import { LeavingQuestion } from "./LeavingQuestion";
import { useFocusRescue } from "./useFocusRescue";
import { ViewerNotice } from "./ViewerNotice";

/** What keeps this browser from writing, if anything does. */
function StatusBadge(): ReactNode {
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

/** What surrounds every page: the top bar, and the prompts that any page can open. */
export function Shell(): ReactNode {
  useFocusRescue();
  useSingleEnter();
  const actor = useReactiveVar(typedActor);
  return (
    <AccessProvider>
      <header className="top">
        <Link to="/" className="brand">
          <img src="/icon.svg" alt="" width="24" height="24" />
          Taxograft
        </Link>
        <span role="status" className="grow">
          <StatusBadge />
        </span>
        <a href="/graphiql">GraphiQL</a>
        <input
          aria-label="Your name, for the history"
          placeholder="Your name"
          maxLength={MAX_ACTOR_LENGTH}
          value={actor}
          onChange={({ target }) => storeActor(target.value)}
        />
        <KeyPrompt />
      </header>
      <Pages />
      <Confirmation />
      <LeavingQuestion />
    </AccessProvider>
  );
}
