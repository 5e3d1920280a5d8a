// Runs on GraphiQL's page, and makes it send the key that this browser keeps. A header that is typed there comes first.
import { createClient, type SubscribePayload } from "graphql-ws";
import { storedKey } from "./api/stored-key";

interface FetcherOptions {
  headers?: Record<string, string>;
  documentAST?: { definitions: { operation?: string; name?: { value: string } }[] };
}

/** The page declares it, and starts GraphiQL with it after this module has run. */
declare const RURU_CONFIG: { fetcher?: (request: SubscribePayload, options?: FetcherOptions) => Promise<unknown> };

RURU_CONFIG.fetcher = async (request, { headers: typedHeaders, documentAST } = {}) => {
  const headers = new Headers({ "content-type": "application/json" });
  const key = storedKey();
  if (key) headers.set("authorization", `Bearer ${key}`);
  for (const [name, value] of Object.entries(typedHeaders ?? {})) headers.set(name, value);

  const isSubscription = documentAST?.definitions.some(
    ({ operation, name }) => operation === "subscription" && name?.value === (request.operationName ?? undefined),
  );
  if (isSubscription) {
    const url = `${location.origin.replace(/^http/, "ws")}/graphql`;
    return createClient({ url, connectionParams: Object.fromEntries(headers) }).iterate(request);
  }
  const response = await fetch("/graphql", { method: "POST", headers, body: JSON.stringify(request) });
  return response.json() as Promise<unknown>;
};
