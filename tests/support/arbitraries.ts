import fc from "fast-check";

export const SEEDED = { seed: 2026, numRuns: 100 };

/** For each concept, its parents among the earlier ones: any graph without a cycle. */
export const parentLists = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 4, maxLength: 40, size: "max" })
  .map((lists) => lists.map((picks, id) => (id === 0 ? [] : [...new Set(picks.map((pick) => pick % id))])));
