import type { OperationVariables, TypedDocumentNode } from "@apollo/client";
import { useState } from "react";
import { client, refresh } from "./client";
import { type Payload, reasonOf, Refused, RequestFailure } from "./failures";

const UNANSWERED = "No answer came from the server, so this may not have gone through. Check your connection.";

/** Runs a mutation, and leaves it to the caller to read the screen again. */
export async function mutate<Result extends Payload, Variables extends OperationVariables>(
  mutation: TypedDocumentNode<{ result: Result }, Variables>,
  variables: Variables,
): Promise<Result> {
  try {
    const { result } = (await client.mutate({ mutation, variables })).data as { result: Result };
    return result;
  } catch (error) {
    throw reasonOf(error) === "unanswered" ? new RequestFailure("unanswered", UNANSWERED) : error;
  }
}

/** Runs a mutation, and returns its payload, user errors and all. For one that can succeed in part. */
export const attempt: typeof mutate = async (mutation, variables) => {
  const result = await mutate(mutation, variables);
  await refresh();
  return result;
};

/** Throws a payload's user errors, as one `Refused`. */
export function accepted<Result extends Payload>(result: Result): Result {
  if (result.userErrors.length > 0) throw new Refused(result);
  return result;
}

/** Runs a mutation, and returns its payload. Its user errors are thrown, as one `Refused`. */
export async function commit<Result extends Payload, Variables extends OperationVariables>(
  mutation: TypedDocumentNode<{ result: Result }, Variables>,
  variables: Variables,
): Promise<Result> {
  return accepted(await attempt(mutation, variables));
}

export interface Action {
  busy: boolean;
  error?: Error;
  /** After a failure, runs the same work again. */
  retry?: () => void;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that a person sets off. A failure leaves their input alone. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  function run(work: () => Promise<unknown>): void {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: error as Error, retry: () => run(work) }),
    );
  }
  return { ...state, run };
}
