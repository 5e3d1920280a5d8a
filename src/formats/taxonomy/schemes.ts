// Which SKOS schemes a concept is in, and is at the top of. What a file once said of that is outdated by moves and new concepts.
import { append, groupBy, unique } from "../../common/collections.js";
import type { TextKind } from "../../common/concept-texts.js";
import type { ExportedConcept, ExportedTaxonomy } from "../records.js";
import { DEFAULT_SCHEME, iriOf } from "./vocabulary.js";

export const SCHEME_KINDS: TextKind[] = ["IN_SCHEME", "TOP_CONCEPT_OF"];

/** The IRIs of schemes. */
export type Standing = { inScheme: string[]; topConceptOf: string[] };

function statedSchemes({ texts }: ExportedConcept, kinds = SCHEME_KINDS): string[] {
  return unique(texts.filter(({ kind }) => kinds.includes(kind)).map(({ value }) => iriOf(value)));
}

export async function standingReader(taxonomy: ExportedTaxonomy): Promise<(concept: ExportedConcept) => Standing> {
  const { schemesByKey, mainScheme, deprecatedKeys } = await survey(taxonomy);
  const schemesOf = (key: string): string[] => schemesByKey.get(key) ?? [mainScheme];
  return (concept) => {
    const inScheme = schemesOf(concept.key);
    if (concept.deprecated) return { inScheme, topConceptOf: [] };
    const parents = concept.parentKeys.filter((key) => !deprecatedKeys.has(key));
    if (parents.length === 0) return { inScheme, topConceptOf: inScheme };
    // One scheme may hang below another, and its top then has a parent.
    const above = parents.flatMap(schemesOf);
    const topConceptOf = statedSchemes(concept, ["TOP_CONCEPT_OF"]).filter((scheme) => !above.includes(scheme));
    return { inScheme, topConceptOf };
  };
}

/** A concept that states no scheme is in those of its nearest ancestors that do. Any other is in the one that most state. */
async function survey(
  taxonomy: ExportedTaxonomy,
): Promise<{ schemesByKey: Map<string, string[]>; mainScheme: string; deprecatedKeys: Set<string> }> {
  const hasSchemes = taxonomy.textSlots.some(({ kind }) => SCHEME_KINDS.includes(kind));
  const schemesByKey = new Map<string, string[]>();
  const deprecatedKeys = new Set<string>();
  const unstatedChildren = new Map<string, string[]>();
  for await (const batch of hasSchemes || taxonomy.hasDeprecated ? taxonomy.concepts() : []) {
    for (const concept of batch) {
      const stated = statedSchemes(concept);
      if (concept.deprecated) deprecatedKeys.add(concept.key);
      if (stated.length > 0) schemesByKey.set(concept.key, stated);
      else if (hasSchemes) for (const parent of concept.parentKeys) append(unstatedChildren, parent, concept.key);
    }
  }
  const uses = groupBy([...schemesByKey.values()].flat(), (scheme) => scheme);
  const mainScheme = [...uses].sort(([, a], [, b]) => b.length - a.length).at(0)?.[0] ?? DEFAULT_SCHEME;
  // The loop also visits the entries that it adds, and so goes down level by level.
  for (const [key, schemes] of schemesByKey)
    for (const child of unstatedChildren.get(key) ?? []) if (!schemesByKey.has(child)) schemesByKey.set(child, schemes);
  return { schemesByKey, mainScheme, deprecatedKeys };
}
