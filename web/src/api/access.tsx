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

const NOTHING: Access = { canEdit: false, canCreateGraphs: false, isAdmin: false };
const AccessContext = createContext(NOTHING);

/** What this browser's key may do, so that nothing else is offered. The server checks each request all the same. */
export function useAccess(): Access {
  return useContext(AccessContext);
}

export function AccessProvider({ children }: { children: ReactNode }): ReactNode {
  const { data, previousData, error } = useQuery(CurrentKeyDocument, { notifyOnNetworkStatusChange: false });
  const known = data ?? previousData;
  // If the question failed, offering too much is better than hiding an editor's buttons.
  return <AccessContext value={known || error ? accessOf(known?.currentApiKey) : NOTHING}>{children}</AccessContext>;
}

function accessOf(key: Access["key"]): Access {
  const role = key?.role ?? "ADMIN";
  const canEdit = role === "EDITOR" || role === "ADMIN";
  return { key, canEdit, canCreateGraphs: canEdit && !key?.graph, isAdmin: role === "ADMIN" };
}
