interface Match<Concept> {
  node: Concept;
  /** The label, synonym or code by which it was found. */
  match?: { value: string } | null;
}

/** Without the differences of case, accents and spacing. */
function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replaceAll(/[\u0300-\u036f\s]/g, "")
    .toLowerCase();
}

/**
 * The concept that a search's text leaves no doubt of: the only one that goes by that very name, or else the only
 * match. A near spelling is a guess, and so is never clear.
 */
export function clearMatch<Concept>(text: string, matches: Match<Concept>[]): Concept | undefined {
  const nameIn = ({ match }: Match<Concept>): string => folded(match?.value ?? "");
  const exact = matches.filter((match) => nameIn(match) === folded(text));
  if (exact.length === 1) return exact[0].node;
  if (matches.length !== 1) return undefined;
  return text.split(/\s+/).every((word) => nameIn(matches[0]).includes(folded(word))) ? matches[0].node : undefined;
}
