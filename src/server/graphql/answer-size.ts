// A query's cost counts values, but one value can be a long text, and aliases can repeat it.
import type { FormattedExecutionResult } from "graphql";
import type { Limits } from "../config.js";

/** What stands in for an answer that is too large to be written out. Undefined for any other. */
export function refusalOfAnswer(answer: object, { answerBytes }: Limits): FormattedExecutionResult | undefined {
  if (roomLeft(answer, answerBytes) >= 0) return undefined;
  const message =
    `The answer is past the limit of ${answerBytes / 2 ** 20} MB. Ask for less at a time. ` +
    "Any mutation in the request has been carried out.";
  return { data: null, errors: [{ message, extensions: { code: "TOO_COSTLY" } }] };
}

/** About what is left of `room` once the value is written as JSON. It stops counting when nothing is. */
function roomLeft(value: unknown, room: number): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object" || value === null) return room - 4;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && room >= 0; index++) room = roomLeft(value[index], room - 1);
    return room;
  }
  for (const key in value) room = roomLeft(value[key as keyof typeof value], room - key.length - 4);
  return room;
}
