// Numbers as people write them: with a decimal point or a decimal comma, and perhaps with their thousands set apart.
import { narrowed } from "../../common/text.js";

export type DecimalMark = "." | ",";

/** A sign; plain digits, or groups of three; a fraction; an exponent. Each part may be left out. */
const SPELLINGS: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?(e[+-]?\d+)?$/i,
  ",": /^[+-]?(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?(e[+-]?\d+)?$/i,
};

/** Undefined for text that is no number when it is read with that mark. */
export function readNumber(given: string, mark: DecimalMark): number | undefined {
  const text = narrowed(given).replace("−", "-").replaceAll("’", "'");
  if (!SPELLINGS[mark].test(text)) return undefined;
  const number = Number(text.replaceAll(/[.,' ]/g, (sign) => (sign === mark ? "." : "")));
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** Whether it is one number with a decimal point and another with a decimal comma, as "1,250" is. */
export function isAmbiguous(text: string): boolean {
  const withPoint = readNumber(text, ".");
  const withComma = readNumber(text, ",");
  return withPoint !== undefined && withComma !== undefined && withPoint !== withComma;
}

/** The mark that some numbers show, and that none of them contradicts. */
export function decimalMarkOf(texts: readonly string[]): DecimalMark | undefined {
  const isShown = (mark: DecimalMark, other: DecimalMark): boolean =>
    texts.some((text) => readNumber(text, other) === undefined && readNumber(text, mark) !== undefined);
  const hasPoint = isShown(".", ",");
  const hasComma = isShown(",", ".");
  if (hasPoint === hasComma) return undefined;
  return hasPoint ? "." : ",";
}
