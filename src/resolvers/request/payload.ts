import { Arg, type ClassType } from "type-graphql";
import { rowId } from "../../common/global-id.js";
import { orRefusal, Refusal } from "../../common/refusal.js";
import type { UserError } from "../../schema/common.js";

/** The one argument of a mutation or a model query. */
export function Input(type: ClassType): ReturnType<typeof Arg> {
  return Arg("input", () => type);
}

/** The input of an edit to a concept, with the row's id for the API's. */
export function editOf<T extends { conceptId: string }>(input: T): Omit<T, "conceptId"> & { conceptId: number } {
  return { ...input, conceptId: rowId("Concept", input.conceptId, "conceptId") };
}

export interface MutationPayload {
  userErrors: UserError[];
}

/**
 * A mutation's answer. A refusal, whether of the whole or of some items, becomes a user error.
 * `emptyLists` are the payload's lists that cannot be null, for when the whole is refused.
 */
export async function payload(
  mutate: () => Promise<object & { refusals?: Refusal[] }>,
  emptyLists: Record<string, []> = {},
): Promise<MutationPayload> {
  const result = await orRefusal(mutate);
  const { refusals = [], ...fields } =
    result instanceof Refusal ? { ...emptyLists, ...result.details, refusals: [result] } : result;
  return {
    ...fields,
    userErrors: refusals.map(({ code, message, field }) => ({
      code,
      message,
      field: field?.length ? ["input", ...field] : undefined,
    })),
  };
}
