// The values that each type of attribute takes, and the one form in which each is stored.
import type { AttributeDeclaration, AttributeType, AttributeValue } from "../../common/concept-properties.js";
import { canonicalLanguage } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { checkedText, MAX_LENGTH } from "../../common/text.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** "1,250" could be either of two numbers, so a comma before three digits is not read. */
const DECIMAL_COMMA = /^([+-]?\d+),(\d{1,2}|\d{4,})$/;
const LISTED_CHOICES = 10;

/** Each gives undefined for text that is no such value. */
const READERS: Record<AttributeType, (text: string, choices: readonly string[]) => string | undefined> = {
  TEXT: (text) => text.replaceAll("\r\n", "\n"),
  NUMBER(text) {
    const spelt = text.replace(DECIMAL_COMMA, "$1.$2");
    const number = Number(spelt);
    return NUMBER.test(spelt) && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? String(number) : undefined;
  },
  BOOLEAN(text) {
    if (/^(true|yes|y|x|1)$/i.test(text)) return "true";
    return /^(false|no|n|0)$/i.test(text) ? "false" : undefined;
  },
  URL: (text) => (/^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : undefined),
  CHOICE: (text, choices) => choices.find((choice) => choiceKey(choice) === choiceKey(text)),
};

/** Two spellings of one choice have the same key. */
export function choiceKey(choice: string): string {
  return choice.normalize().trim().replaceAll(/\s+/g, " ").toLowerCase();
}

function expectation({ type, choices }: AttributeDeclaration): string {
  const listed = choices.slice(0, LISTED_CHOICES).map(quoted).join(", ");
  return {
    TEXT: "text",
    NUMBER: "a number such as 1250.5",
    BOOLEAN: "true or false",
    URL: "a URL that starts with http:// or https://",
    CHOICE: `one of ${listed}${choices.length > LISTED_CHOICES ? " and more" : ""}`,
  }[type];
}

/** The value as it is stored. One that does not fit the attribute is refused. */
export function checkedValue(attribute: AttributeDeclaration, given: string, language?: string | null): AttributeValue {
  const { name, type, choices } = attribute;
  const value = READERS[type](checkedText(given, "value", MAX_LENGTH.definition).trim(), choices);
  if (value === undefined)
    throw new Refusal("INVALID", `${quoted(name)} takes ${expectation(attribute)}, not ${quoted(given)}.`, ["value"]);
  if (!language) return { name, value };
  if (type === "TEXT") return { name, value, language: canonicalLanguage(language) };
  throw new Refusal("INVALID", `${quoted(name)} is not text, so its value has no language.`, ["language"]);
}

/** A concept has one value for each attribute and language. */
export function isSameSlot(a: Omit<AttributeValue, "value">, b: Omit<AttributeValue, "value">): boolean {
  return a.name === b.name && a.language === b.language;
}

/** The value takes the place of the one in its slot. */
export function withValue(values: readonly AttributeValue[], value: AttributeValue): AttributeValue[] {
  const place = values.findIndex((other) => isSameSlot(other, value));
  return place < 0 ? [...values, value] : values.with(place, value);
}
