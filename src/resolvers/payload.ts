import { orRefusal, Refusal } from "../common/refusal.js";
import type { UserError } from "../schema/common.js";

export interface MutationPayload {
  userErrors: UserError[];
}

/** A mutation's answer. A refusal, whether of the whole or of some items, becomes a user error. */
export async function payload(
  mutate: () => Promise<object & { refusals?: Refusal[] }>,
  emptyLists: Record<string, []> = {},
): Promise<MutationPayload> {
  const result = await orRefusal(mutate);
  const { refusals = [], ...fields } = result instanceof Refusal ? { ...emptyLists, refusals: [result] } : result;
  return {
    ...fields,
    userErrors: refusals.map(({ code, message, field }) => ({
      code,
      message,
      field: field?.length ? ["input", ...field] : undefined,
    })),
  };
}
