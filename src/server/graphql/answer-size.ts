// A query's cost counts values, but one value can be a long text, and aliases can repeat it.
import type { FormattedExecutionResult } from "graphql";
import type { Limits } from "../config.js";

// What JSON needs beside the texts themselves.
const QUOTES = '""'.length;
const COMMA = ",".length;
const AROUND_KEY = '"":,'.length;
/** Numbers and booleans count as much as this too. */
const NULL = "null".length;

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
  if (typeof value === "string") return room - value.length - QUOTES;
  if (typeof value !== "object" || value === null) return room - NULL;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && room >= 0; index++) room = roomLeft(value[index], room - COMMA);
    return room;
  }
  for (const key in value) room = roomLeft(value[key as keyof typeof value], room - key.length - AROUND_KEY);
  return room;
}
