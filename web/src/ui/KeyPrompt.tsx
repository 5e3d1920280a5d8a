import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { useAccess } from "../api/access";
import { refresh, request } from "../api/client";
import { forgetKey, isAskingForKey, keyProblem, storeKey } from "../api/key";
import { storedKey } from "../api/stored-key";
import { FormDialog } from "./FormDialog";
import { Field, type ReadField } from "./forms";

async function tryAndStoreKey(field: ReadField, wasViewer: boolean): Promise<void> {
  const key = field("key").trim();
  await request("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${encodeURIComponent(key)}` },
    body: JSON.stringify({ query: "{ __typename }" }),
  }).catch((failure: unknown) => {
    // As a plain error, or it would offer to open this very prompt.
    throw new Error((failure as Error).message);
  });
  storeKey(key);
  // A viewer's WebSocket is open, and would keep its role. A viewer has typed nothing that a reload could lose.
  if (wasViewer) location.reload();
  else await refresh();
}

/** Asks for an API key when the server wants one. The screen behind it keeps what was typed. */
export function KeyPrompt(): ReactNode {
  const problem = useReactiveVar(keyProblem);
  const isAsking = useReactiveVar(isAskingForKey);
  const { key } = useAccess();
  return (
    <>
      {problem && <button onClick={() => isAskingForKey(true)}>Enter a key</button>}
      {storedKey() && (
        <button title={key ? `The key “${key.name}”` : undefined} onClick={forgetKey}>
          Forget key
        </button>
      )}
      {isAsking && (
        <FormDialog
          title="Enter an API key"
          verb="Use key"
          submit={(field) => tryAndStoreKey(field, key?.role === "VIEWER")}
          onClose={() => isAskingForKey(false)}
        >
          <p>{problem} The key that you enter is kept in this browser.</p>
          <p className="muted">
            If the server is yours, open the link that it printed as it started, or that{" "}
            <code>npx taxograft keys owner --links</code> prints.
          </p>
          <Field label="API key">
            <input name="key" type="password" autoComplete="off" required />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
