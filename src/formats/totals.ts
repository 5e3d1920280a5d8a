// A sheet may end in a row of totals, which is no record.
import { sum } from "../common/collections.js";

export const TOTALS_NOTE = "The row holds the totals of those above it, and is left out.";

/** Fewer numbers than this often add up to the next one by chance. */
const LEAST_NUMBERS = 3;
const ROUNDING = 0.005;

export const numberIn = (text: string): number => Number(text.replace(",", "."));

/** Whether the last of a column's cells is the sum of those above it. */
export function endsInSum(texts: readonly string[]): boolean {
  const numbers = texts.map(numberIn);
  const last = numbers.pop() ?? 0;
  return numbers.filter(Boolean).length >= LEAST_NUMBERS && Math.abs(sum(numbers) - last) < ROUNDING;
}
