// What follows from all that lies above a concept.
import { groupBy } from "../../common/collections.js";
import type { AttributeDeclaration, AttributeValue } from "../../common/concept-properties.js";
import { bestInLanguage } from "../../common/concept-texts.js";
import { compareCodes } from "../../common/paging.js";
import type { Concept } from "../concepts.js";

/** Knows the parents of some concepts, and of all their ancestors. */
export interface Lineage {
  concept(id: number): Concept | undefined;
  /** In the order in which they were given. */
  parentsOf(id: number): Concept[];
}

/** Up to `limit` paths from a root down to the concept. With several parents at each level there can be millions. */
export function pathsTo(lineage: Lineage, conceptId: number, limit: number, includeDeprecated: boolean): Concept[][] {
  const stepAt = (concept: Concept): { concept: Concept; parents: Concept[]; tried: number } => ({
    concept,
    parents: lineage.parentsOf(concept.id).filter(({ deprecated }) => includeDeprecated || !deprecated),
    tried: 0,
  });
  const start = lineage.concept(conceptId);
  const trail = start ? [stepAt(start)] : [];
  const paths: Concept[][] = [];
  for (let step = trail.at(-1); step && paths.length < limit; step = trail.at(-1)) {
    if (step.parents.length === 0) paths.push(trail.map(({ concept }) => concept).reverse());
    if (step.tried < step.parents.length) trail.push(stepAt(step.parents[step.tried++]));
    else trail.pop();
  }
  return paths;
}

/** A value as a concept has it. `holder` is the ancestor that it is inherited from, if it is. */
export interface HeldValue extends AttributeValue {
  attribute: AttributeDeclaration;
  holder?: Concept;
}

/** For each attribute: the concept's own value, or else that of its nearest ancestor. Among equals, the lowest key wins. */
export function attributesOf(
  concept: Concept,
  lineage: Lineage,
  declared: readonly AttributeDeclaration[],
  languages: readonly string[],
): HeldValue[] {
  const found = new Map<string, Omit<HeldValue, "attribute">>();
  const visited = new Set([concept]);
  let generation = [concept];
  while (generation.length > 0) {
    for (const holder of generation) {
      for (const [name, values] of groupBy(holder.attributes ?? [], (value) => value.name)) {
        const value = bestInLanguage(values, languages);
        if (value && !found.has(name)) found.set(name, { ...value, holder: holder === concept ? undefined : holder });
      }
    }
    generation = [...new Set(generation.flatMap(({ id }) => lineage.parentsOf(id)))]
      .filter((parent) => !parent.deprecated && !visited.has(parent))
      .sort((a, b) => compareCodes(a.key, b.key));
    for (const parent of generation) visited.add(parent);
  }
  return declared.flatMap((attribute) => {
    const value = found.get(attribute.name);
    return value && (attribute.inherited || !value.holder) ? { ...value, attribute } : [];
  });
}
