import {
  ApolloClient,
  ApolloLink,
  HttpLink,
  InMemoryCache,
  makeVar,
  type OperationVariables,
  type TypedDocumentNode,
} from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { OperationTypeNode } from "graphql";
import { CloseCode, createClient, TerminatedCloseEvent } from "graphql-ws";
import { SUGGESTION_KINDS } from "../suggest/kinds";
import { failureOf, overNetwork, RequestFailure } from "./failures";
import { headers, keyProblem, noteKeyRefusal } from "./key";
import { STORAGE_ITEM } from "./stored-key";

const RECONNECT_MS = 1000;
/**
 * The queries that `refresh` passes over. A model's answer is costly, and should not shift under a person who is deciding
 * on it. The effects of a past change never differ.
 */
const NEVER_REFRESHED = new Set([
  "SuggestParents",
  "Classify",
  "ExtractConcepts",
  "ExpandSet",
  "TagDocument",
  "ChangeEffects",
  "MadeByChange",
]);

/** Whether the server is out of reach. One that only wants a key is not. */
export const isOffline = makeVar(false);
/** Rises with each `refresh`. A hook that reads outside Apollo's queries watches it, to read again too. */
export const refreshCount = makeVar(0);

/** Every HTTP request goes through here. A failure is thrown as a `RequestFailure`. */
export async function request(url: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const sentHeaders = { ...headers(), ...(init.headers as Record<string, string>) };
  const response = await overNetwork(fetch(url, { ...init, headers: sentHeaders }));
  if (response.ok) return response;
  const failure = await failureOf(response);
  if (failure.reason !== "key") throw failure;
  throw new RequestFailure("key", noteKeyRefusal(sentHeaders.authorization, failure.message));
}

/** Reads the body here, so that a connection that breaks halfway fails in the same words as one that never opened. */
async function requestWhole(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await request(url, init);
  return new Response(await overNetwork(response.arrayBuffer()), { headers: response.headers });
}

let socketHeaders: Partial<Record<string, string>> = {};
let hasMissedChanges = false;

const socket = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: () => (socketHeaders = headers()),
  lazy: false,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  // There is no use in reconnecting with a key that was refused, so wait for another.
  retryWait: () =>
    new Promise((resolve) => {
      if (keyProblem() === null) setTimeout(resolve, RECONNECT_MS);
      else keyProblem.onNextChange(() => resolve());
    }),
  on: {
    closed(event) {
      const { code, reason } = event as { code: CloseCode; reason: string };
      if (code === CloseCode.Forbidden) noteKeyRefusal(socketHeaders.authorization, reason);
      isOffline(code !== CloseCode.Forbidden && !(event instanceof TerminatedCloseEvent));
      hasMissedChanges = true;
    },
    connected() {
      if (hasMissedChanges) void refresh();
      hasMissedChanges = false;
      isOffline(false);
    },
  },
});

export const client = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
    new GraphQLWsLink(socket),
    new HttpLink({ uri: "/graphql", fetch: requestWhole }),
  ),
  // A read after a change must not be answered by one that was already under way.
  queryDeduplication: false,
  cache: new InMemoryCache({
    possibleTypes: {
      Suggestion: Object.values(SUGGESTION_KINDS).map(({ typename }) => typename),
      Job: ["ImportJob", "TrainingJob", "SuggestionJob", "LanguageModelCheckJob"],
    },
    typePolicies: {
      Concept: { fields: { entities: relayStylePagination() } },
      // Not cached by id, since one id can have different confidences in a query and in the queue.
      Suggestion: { keyFields: false },
      ValidationFigures: { merge: true },
    },
  }),
});

/** A read that no screen follows, and that the cache takes no part in. */
export async function readOnce<Data, Variables extends OperationVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: Variables,
): Promise<Data> {
  return (await client.query({ query, variables, fetchPolicy: "no-cache" })).data as Data;
}

/** Reads again all that is on the screen. A failure shows in the query that it is about. */
export async function refresh(): Promise<void> {
  refreshCount(refreshCount() + 1);
  await client
    .refetchQueries({ include: "active", onQueryUpdated: ({ queryName }) => !NEVER_REFRESHED.has(queryName ?? "") })
    .catch(() => undefined);
}

// Another tab has entered a key, or forgotten it. The open socket would keep the old one.
window.addEventListener("storage", ({ key }) => {
  if (key !== STORAGE_ITEM) return;
  socket.terminate();
  void refresh();
});

// Settings, such as the model in use, are no changes to a graph, so nothing announces them to a tab in the background.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) void refresh();
});
