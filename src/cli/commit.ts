import type { Client, Mutation, Refusable } from "./client.js";
import type { ChangeFragment } from "./generated/graphql.js";
import type { Result } from "./output.js";

/** Gives the revision, which is what `undo` takes. */
export function changeText(change: ChangeFragment | null): string {
  return change ? `${change.summary}, in revision ${change.revision}.` : "Nothing changed.";
}

/** Runs a mutation that makes one change, and says what that was. The JSON has the rest of its payload too. */
export async function commit<Input>(
  client: Client,
  mutation: Mutation<Refusable & { change: ChangeFragment | null }, Input>,
  input: NoInfer<Input>,
): Promise<Result> {
  const { userErrors: _, ...payload } = await client.mutate(mutation, input);
  return { json: payload, text: changeText(payload.change) };
}
