// All that the package exports. Programs rely on it from release to release, so it is kept small.
export { expandSet, type FoundMember, type SetQuery } from "./expand-set.js";
export { type ConceptsQuery, extractConcepts, type FoundConcept } from "./extract-concepts.js";
export { openTaxograft, type Taxograft, type TaxograftOptions } from "./mount.js";
export { type FoundParent, type ParentsQuery, suggestParents, type TaxonomyConcept } from "./suggest-parents.js";
