import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useQuery } from "@apollo/client/react";

interface LiveQuery<Data> {
  /** While another page or filter is on its way, the last answer, so that the control that asked keeps the focus. */
  data?: Data;
  loading: boolean;
  error?: Error;
  refetch: () => Promise<unknown>;
}

/** A list or a report that is read anew with each visit and each change, and that the cache takes no part in. */
export function useLiveQuery<Data, Variables extends OperationVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
): LiveQuery<Data> {
  const { data, previousData, loading, error, refetch } = useQuery(document as TypedDocumentNode<Data>, {
    variables,
    fetchPolicy: "no-cache",
  });
  return { data: data ?? (error ? undefined : previousData), loading, error, refetch };
}
