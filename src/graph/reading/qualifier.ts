// Telling a concept from the others that have its label.
import { isSameName } from "../../common/same-name.js";
import type { Concept } from "../concepts.js";
import { pathsTo } from "./lineage.js";
import type { Taxonomy } from "./taxonomy.js";

/** With more namesakes, comparing their paths would be slow, and the key does as well. */
const MAX_COMPARED = 50;

/** The fewest of its nearest ancestors that no namesake has too, or else its key. Null if it has no namesake. */
export async function qualifierOf(taxonomy: Taxonomy, concept: Concept): Promise<string | null> {
  const namesakes = await taxonomy.namesakes(concept);
  if (namesakes.length === 0) return null;
  if (namesakes.length > MAX_COMPARED) return concept.key;
  const [own, ...others] = await Promise.all(
    [concept, ...namesakes].map(async ({ id }) => {
      const path = pathsTo(await taxonomy.lineage(id), id, 1, false).at(0) ?? [];
      return path.slice(0, -1).map(({ label }) => label);
    }),
  );
  for (let length = 1; length <= own.length; length++) {
    const endOf = (ancestors: string[]): string => ancestors.slice(-length).join(" › ");
    if (others.every((other) => !isSameName(endOf(other), endOf(own)))) return endOf(own);
  }
  return concept.key;
}
