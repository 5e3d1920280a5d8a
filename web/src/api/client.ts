import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, makeVar } from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { relayStylePagination } from "@apollo/client/utilities";
import { OperationTypeNode } from "graphql";
import { createClient } from "graphql-ws";

const RETRY_MS = 1000;
/** Costly, and their answers should not shift under a person who is deciding on them. */
const MODEL_QUERIES = new Set(["SuggestParents", "ExtractConcepts", "ExpandSet"]);

export const isOffline = makeVar(false);
/** Rises whenever what is on the screen may be out of date. */
export const freshness = makeVar(0);

export function headers(): Record<string, string> {
  return { "taxograft-actor": encodeURIComponent(localStorage.getItem("actor") ?? "") };
}

const socket = createClient({
  url: `${location.origin.replace(/^http/, "ws")}/graphql`,
  lazy: false,
  retryAttempts: Infinity,
  shouldRetry: () => true,
  retryWait: () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
  on: {
    closed: () => isOffline(true),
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
    new SetContextLink(() => ({ headers: headers() })).concat(new HttpLink({ uri: "/graphql" })),
  ),
  cache: new InMemoryCache({
    possibleTypes: {
      Suggestion: ["ParentSuggestion", "ConceptSuggestion", "MemberSuggestion"],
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
