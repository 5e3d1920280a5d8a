import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useState } from "react";
import { client, refresh } from "./client";

type Payload = { userErrors: { message: string }[] };

/** Runs a mutation, and returns its payload. Its user errors are thrown, as one. */
export async function commit<Result extends Payload, Variables extends OperationVariables>(
  mutation: TypedDocumentNode<{ result: Result }, Variables>,
  variables: Variables,
): Promise<Result> {
  const { result } = (await client.mutate({ mutation, variables })).data as { result: Result };
  await refresh();
  if (result.userErrors.length > 0)
    throw new Error(
      result.userErrors
        .slice(0, 3)
        .map(({ message }) => message)
        .join(" "),
    );
  return result;
}

export interface Action {
  busy: boolean;
  error?: Error;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that a person sets off. A failure leaves their input alone. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  function run(work: () => Promise<unknown>): void {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: error as Error }),
    );
  }
  return { ...state, run };
}
