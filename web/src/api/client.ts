import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, makeVar } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { OperationTypeNode } from "graphql";
import { CloseCode, createClient } from "graphql-ws";
import { KINDS } from "../suggest/kinds";

const RETRY_MS = 1000;
/** Costly, and their answers should not shift under a person who is deciding on them. */
const MODEL_QUERIES = new Set(["SuggestParents", "ExtractConcepts", "ExpandSet"]);

export const isOffline = makeVar(false);
/** Rises whenever what is on the screen may be out of date. */
export const freshness = makeVar(0);

/** Why the server wants a key, while it does. */
export const keyRequest = makeVar<string | null>(null);

export function headers(): Record<string, string> {
  const key = localStorage.getItem("key");
  return {
    "taxograft-actor": encodeURIComponent(localStorage.getItem("actor") ?? ""),
    ...(key && { authorization: `Bearer ${key}` }),
  };
}

/** Every HTTP request goes through here. A refusal is thrown with the server's message. */
export async function request(url: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, {
    ...init,
    headers: { ...headers(), ...(init.headers as Record<string, string>) },
  });
  if (response.ok) return response;
  const { errors } = (await response.json().catch(() => ({}))) as { errors?: { message: string }[] };
  const message = errors?.[0].message ?? `The server answered with status ${response.status}.`;
  if (response.status === 401) keyRequest(localStorage.getItem("key") ? message : "This server needs an API key.");
  throw new Error(message);
}

const socket = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: headers,
  lazy: false,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
  on: {
    closed(event) {
      const { code, reason } = event as { code: CloseCode; reason: string };
      if (code === CloseCode.Forbidden && localStorage.getItem("key")) keyRequest(reason);
      isOffline(true);
    },
    connected() {
      if (isOffline()) void refresh();
      isOffline(false);
    },
  },
});

export const client = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    new GraphQLWsLink(socket),
    new HttpLink({ uri: "/graphql", fetch: request }),
  ),
  // A read after a change must not be answered by one that was already under way.
  queryDeduplication: false,
  cache: new InMemoryCache({
    possibleTypes: {
      Suggestion: Object.values(KINDS).map(({ typename }) => typename),
      Job: ["ImportJob", "TrainingJob", "SuggestionJob"],
    },
    typePolicies: {
      Graph: { fields: { changes: relayStylePagination() } },
      Concept: { fields: { changes: relayStylePagination(), entities: relayStylePagination() } },
      // An id names a proposal. Its confidence is that of the query or the job that made it.
      Suggestion: { keyFields: false },
      ValidationFigures: { merge: true },
    },
  }),
});

/** Reads again all that is on the screen. A failure shows in the query that it is about. */
export async function refresh(): Promise<void> {
  freshness(freshness() + 1);
  await client
    .refetchQueries({ include: "active", onQueryUpdated: ({ queryName }) => !MODEL_QUERIES.has(queryName ?? "") })
    .catch(() => undefined);
}
