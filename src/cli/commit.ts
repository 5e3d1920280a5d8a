import type { Client } from "./client.js";
import type { Result } from "./output.js";

export type Change = { id: string; revision: number; summary: string } | null;

export const CHANGE_SELECTION = "change { id revision summary }";

/** Gives the revision, which is what `undo` takes. */
export function changeText(change: Change): string {
  return change ? `${change.summary}, in revision ${change.revision}.` : "Nothing changed.";
}

/** Runs a mutation that makes one change, and says what that was. `selection` is for the JSON. */
export async function commit(client: Client, mutation: string, input: object, selection = ""): Promise<Result> {
  const { userErrors: _, ...payload } = await client.mutate<{ change: Change; userErrors: [] }>(
    mutation,
    input,
    `${selection} ${CHANGE_SELECTION}`,
  );
  return { json: payload, text: changeText(payload.change) };
}
