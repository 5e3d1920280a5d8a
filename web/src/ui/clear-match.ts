import { closeness, closestBy } from "../../../src/common/same-name";
import { searchForms } from "../../../src/common/search-forms";

interface Match<Concept> {
  node: Concept;
  /** The label, synonym or code by which it was found. */
  match?: { value: string } | null;
}

/** As a search reads it, and without spaces. */
function formsOf(text: string): string[] {
  return searchForms(text).map((form) => form.replaceAll(" ", ""));
}

/**
 * The concept that a search's text leaves no doubt of: the only one that goes by that very name, or else the only
 * match. A near spelling is a guess, and so is never clear.
 */
export function clearMatch<Concept>(text: string, matches: Match<Concept>[]): Concept | undefined {
  const nameIn = ({ match }: Match<Concept>): string => match?.value ?? "";
  const typed = formsOf(text);
  const whole = matches.filter((match) => formsOf(nameIn(match)).some((form) => typed.includes(form)));
  const exact = closestBy(whole, (match) => closeness(text, nameIn(match)));
  if (whole.length > 0) return exact.length === 1 ? exact[0].node : undefined;
  if (matches.length !== 1) return undefined;
  const names = formsOf(nameIn(matches[0]));
  const isInName = (word: string): boolean => formsOf(word).some((form) => names.some((name) => name.includes(form)));
  return text.split(/\s+/).every(isInName) ? matches[0].node : undefined;
}
