import { useQuery } from "@apollo/client/react";
import { createContext, type ReactNode, useContext } from "react";
import { CurrentKeyDocument, type CurrentKeyQuery } from "./generated/graphql";

export interface Access {
  /** Absent where the server needs no key. */
  key?: CurrentKeyQuery["currentApiKey"];
  /** Edit, import, train, decide and undo. */
  canEdit: boolean;
  canCreateGraphs: boolean;
  /** Delete graphs and models, and set public access and webhooks. */
  isAdmin: boolean;
}

const NO_ACCESS: Access = { canEdit: false, canCreateGraphs: false, isAdmin: false };
const AccessContext = createContext(NO_ACCESS);

/** What this browser's key may do, so that nothing else is offered. The server checks each request all the same. */
export function useAccess(): Access {
  return useContext(AccessContext);
}

export function AccessProvider({ children }: { children: ReactNode }): ReactNode {
  const { data, previousData, error } = useQuery(CurrentKeyDocument, { notifyOnNetworkStatusChange: false });
  const answer = data ?? previousData;
  // If the query failed, offering too much is better than hiding an editor's buttons.
  const access = answer || error ? accessOf(answer?.currentApiKey) : NO_ACCESS;
  return <AccessContext value={access}>{children}</AccessContext>;
}

function accessOf(key: Access["key"]): Access {
  // A server that needs no key lets everyone do everything.
  const role = key?.role ?? "ADMIN";
  const canEdit = role === "EDITOR" || role === "ADMIN";
  return { key, canEdit, canCreateGraphs: canEdit && !key?.graph, isAdmin: role === "ADMIN" };
}
