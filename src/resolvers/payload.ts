import { Arg, type ClassType } from "type-graphql";
import { orRefusal, Refusal } from "../common/refusal.js";
import type { UserError } from "../schema/common.js";

/** The one argument of a mutation or a model query. */
export function Input(type: ClassType): ReturnType<typeof Arg> {
  return Arg("input", () => type);
}

export interface MutationPayload {
  userErrors: UserError[];
}

/** A mutation's answer. A refusal, whether of the whole or of some items, becomes a user error. */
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
