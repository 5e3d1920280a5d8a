// Flags that several commands have, and how their values are read.
import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function confidence(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 1)
    throw new InvalidArgumentError("It must be from 0 to 1, such as 0.8.");
  return Number(text);
}

export function limitOption(): Option {
  return new Option("--limit <count>", "at most 1000").argParser(wholeNumber).default(20);
}

export function afterOption(): Option {
  return new Option("--after <cursor>", "go on from where the last page ended");
}

export function releaseOption(): Option {
  return new Option("--release <name>", "read this release, or `published`, instead of the draft");
}

export function maxRequestsOption(): Option {
  const description = "the most requests to send to the language model; with 0 it is not used";
  return new Option("--max-requests <count>", description).argParser(wholeNumber);
}

export function judgeOption(): Option {
  return new Option("--judge", "ask the language model too, if the answer is in doubt");
}

/** How a value of one of the API's enums is typed: `SCOPE_NOTE` is `scope-note`. */
export function flagOf(enumValue: string): string {
  return enumValue.toLowerCase().replaceAll("_", "-");
}

/** The inverse of `flagOf`, among the keys of a table that has a row for each of the enum's values. */
export function enumValueOf<Value extends string>(table: Record<Value, unknown>, flag?: string): Value | undefined {
  return (Object.keys(table) as Value[]).find((value) => flagOf(value) === flag);
}
