import type { AttributeType } from "../api/generated/graphql";

export const ATTRIBUTE_TYPES: Record<AttributeType, string> = {
  TEXT: "Text",
  NUMBER: "Number",
  BOOLEAN: "Yes or no",
  URL: "URL",
  CHOICE: "Choice",
  DATE: "Date",
};

/** By how it is stored: what a value of the type `BOOLEAN` is called. */
export const BOOLEANS: Record<string, string> = { true: "Yes", false: "No" };

export function valueText(type: AttributeType | undefined, value: string): string {
  return type === "BOOLEAN" ? BOOLEANS[value] : value;
}
