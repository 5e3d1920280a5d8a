import { useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { keyRequest, refresh, request } from "../api/client";
import { Field, type Fields, FormDialog } from "./forms";

async function adopt(field: Fields): Promise<void> {
  const key = field("key").trim();
  await request("/graphql", {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${encodeURIComponent(key)}` },
    body: JSON.stringify({ query: "{ __typename }" }),
  });
  localStorage.setItem("key", key);
  await refresh();
}

function forget(): void {
  localStorage.removeItem("key");
  location.reload();
}

/** Asks for an API key when the server wants one. The screen behind it keeps what was typed. */
export function KeyPrompt(): ReactNode {
  const reason = useReactiveVar(keyRequest);
  return (
    <>
      {localStorage.getItem("key") && <button onClick={forget}>Forget key</button>}
      {reason && (
        <FormDialog title="Enter an API key" verb="Use key" submit={adopt} onClose={() => keyRequest(null)}>
          <p>{reason} The key that you enter is kept in this browser.</p>
          <Field label="API key">
            <input name="key" type="password" autoComplete="off" required />
          </Field>
        </FormDialog>
      )}
    </>
  );
}
