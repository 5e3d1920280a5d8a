// The values that each type of attribute takes, and the one form in which each is stored.
import type { AttributeDeclaration, AttributeType, AttributeValue } from "../../common/concept-properties.js";
import { readDate } from "../../common/dates.js";
import { canonicalLanguage } from "../../common/languages.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { checkedText, cleanLabel, MAX_LENGTH, narrowed } from "../../common/text.js";
import { isAmbiguous, readNumber } from "./numbers.js";

/** With the words that spreadsheets write in other languages. */
const YES =
  /^(true|t|yes|y|on|x|1|[✓✔]\ufe0f?|wahr|ja|vrai|oui|verdadero|verdadeiro|vero|waar|s[iíì]|sim|истина|да|是|はい)$/iu;
const NO = /^(false|f|no|n|off|0|falsch|nein|faux|non|falso|onwaar|nee|não|ложь|нет|否|いいえ)$/iu;
const LISTED_CHOICES = 10;

/** Each gives undefined for text that is no such value. */
const READERS: Record<AttributeType, (text: string, choices: readonly string[]) => string | undefined> = {
  TEXT: (text) => text.normalize().replaceAll("\r\n", "\n"),
  NUMBER(text) {
    return (readNumber(text, ".") ?? readNumber(text, ","))?.toString();
  },
  BOOLEAN(text) {
    if (YES.test(text)) return "true";
    return NO.test(text) ? "false" : undefined;
  },
  URL: (text) => (isUrl(text) ? text : undefined),
  DATE: (text) => readDate(text),
  CHOICE: (text, choices) => {
    if (choices.includes(text)) return text;
    const alike = choices.filter((choice) => choiceKey(choice) === choiceKey(text));
    return alike.length === 1 ? alike[0] : alike.find((choice) => choice === cleanLabel(text));
  },
};

export function isUrl(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);
}

/** Two spellings with the same key are one choice, unless both are declared. */
export function choiceKey(choice: string): string {
  return narrowed(choice).normalize().trim().replaceAll(/\s+/g, " ").toLowerCase();
}

function expectation({ type, choices }: AttributeDeclaration): string {
  const listed = choices.slice(0, LISTED_CHOICES).map(quoted).join(", ");
  return {
    TEXT: "text",
    NUMBER: "a number such as 1250.5",
    BOOLEAN: "true or false",
    URL: "a URL that starts with http:// or https://",
    DATE: "a date such as 2024-03-05",
    CHOICE: `one of ${listed}${choices.length > LISTED_CHOICES ? " and more" : ""}`,
  }[type];
}

/** The value as it is stored. One that does not fit the attribute is refused. */
export function checkedValue(attribute: AttributeDeclaration, given: string, language?: string | null): AttributeValue {
  const { name, type, choices } = attribute;
  const text = checkedText(given, "value", MAX_LENGTH.definition).trim();
  // "1.250" is how a number is stored, so it is taken at its word.
  if (type === "NUMBER" && !text.includes(".") && isAmbiguous(text)) {
    const meanings = `${readNumber(text, ".")} or ${readNumber(text, ",")}`;
    const message = `For ${quoted(name)}, ${quoted(text)} could be ${meanings}. Write one of those.`;
    throw new Refusal("INVALID", message, ["value"]);
  }
  if (type === "DATE" && !readDate(text) && readDate(text, "day first")) {
    const meanings = `${readDate(text, "day first")} or ${readDate(text, "month first")}`;
    throw new Refusal("INVALID", `For ${quoted(name)}, ${quoted(text)} could be ${meanings}. Write one of those.`, [
      "value",
    ]);
  }
  const value = READERS[type](text, choices);
  if (value === undefined)
    throw new Refusal("INVALID", `${quoted(name)} takes ${expectation(attribute)}, not ${quoted(given)}.`, ["value"]);
  if (!language) return { name, value };
  if (type === "TEXT") return { name, value, language: canonicalLanguage(language) };
  throw new Refusal("INVALID", `${quoted(name)} is not text, so its value has no language.`, ["language"]);
}

/** A slot is an attribute and a language. A concept has at most one value in each. */
export function isSameSlot(a: Omit<AttributeValue, "value">, b: Omit<AttributeValue, "value">): boolean {
  return a.name === b.name && a.language === b.language;
}

/** The value takes the place of the one in its slot. */
export function withValue(values: readonly AttributeValue[], value: AttributeValue): AttributeValue[] {
  const place = values.findIndex((other) => isSameSlot(other, value));
  return place < 0 ? [...values, value] : values.with(place, value);
}
