// A category as a feed writes it, which need not be any graph's.
import { withoutEntities } from "./html.js";

const ARROW = /-?>+|[›»→＞]/;
/** Only where there is no arrow, since labels have slashes too. */
const SLASH = /(?<!\\)\/|\||::/;
/** Google's files put a category's number before it. */
const NUMBER = /^\d+ - /;

/** From the top down. A step without a letter says nothing. */
export function stepsOfCategory(text: string): string[] {
  const plain = withoutEntities(text).trim().replace(NUMBER, "");
  const steps = plain.split(ARROW.test(plain) ? ARROW : SLASH);
  return steps.map((step) => step.trim()).filter((step) => /\p{L}/u.test(step));
}

/** Whether a name or a description is nothing but a path. Titles have slashes and bars, so it takes arrows. */
export function isPath(text: string): boolean {
  const steps = text.split(ARROW).map((step) => step.trim());
  return steps.length > 1 && steps.every((step) => /^[\p{L}\p{N}][^<\n]{0,80}$/u.test(step) && /\p{L}/u.test(step));
}
