/** All that a model process can be asked to do. Each is loaded when first asked for, since each loads large libraries. */
export const TASKS = {
  rankParents: async () => (await import("../parents/serving/rank-parents.js")).rankParents,
  closestConcepts: async () => (await import("../parents/serving/rank-parents.js")).closestConcepts,
  trainParentRanker: async () => (await import("../parents/train-ranker.js")).trainParentRanker,
  evaluateParentRanker: async () => (await import("../parents/train-ranker.js")).evaluateParentRanker,
  extractConcepts: async () => (await import("../concepts/extract-concepts.js")).extractConcepts,
  trainConceptExtractor: async () => (await import("../concepts/train-extractor.js")).trainConceptExtractor,
  expandSet: async () => (await import("../sets/expand-set.js")).expandSet,
  indexCorpus: async () => (await import("../sets/index-corpus.js")).indexCorpus,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskCalls<Name extends TaskName> = Parameters<Task<Name>>[1]["caller"];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;
