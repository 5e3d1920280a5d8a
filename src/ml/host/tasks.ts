/** All that a model process can be asked to do. Each is loaded when first asked for, since each loads large libraries. */
export const TASKS = {
  matchTerms: async () => (await import("../parents/serving/tasks.js")).matchTerms,
  shortlistTerms: async () => (await import("../parents/serving/tasks.js")).shortlistTerms,
  weighEdges: async () => (await import("../parents/serving/tasks.js")).weighEdges,
  groupSpellings: async () => (await import("../parents/spelling/group-spellings.js")).groupSpellings,
  possibleMoves: async () => (await import("../parents/audit/moves.js")).possibleMoves,
  possibleParents: async () => (await import("../parents/nesting/nest-terms.js")).possibleParents,
  chooseJointly: async () => (await import("../parents/nesting/nest-terms.js")).chooseJointly,
  findGroups: async () => (await import("../parents/groups/find-groups.js")).findGroups,
  closestConcepts: async () => (await import("../parents/serving/tasks.js")).closestConcepts,
  trainParentRanker: async () => (await import("../parents/train-ranker.js")).trainParentRanker,
  evaluateParentRanker: async () => (await import("../parents/train-ranker.js")).evaluateParentRanker,
  extractConcepts: async () => (await import("../concepts/extract-concepts.js")).extractConcepts,
  trainConceptExtractor: async () => (await import("../concepts/train-extractor.js")).trainConceptExtractor,
  expandSet: async () => (await import("../sets/expand-set.js")).expandSet,
  indexCorpus: async () => (await import("../sets/index-corpus.js")).indexCorpus,
  findTerms: async () => (await import("../terms/find-terms.js")).findTerms,
  findNames: async () => (await import("../names/tasks.js")).findNames,
  gatherNames: async () => (await import("../names/tasks.js")).gatherNames,
  mapConcepts: async () => (await import("../mappings/tasks.js")).mapConcepts,
  classifyItems: async () => (await import("../classes/tasks.js")).classifyItems,
  groupNames: async () => (await import("../classes/group-names.js")).groupNames,
  trainClassifier: async () => (await import("../classes/train-classifier.js")).trainClassifier,
  tagDocuments: async () => (await import("../tags/tag-documents.js")).tagDocuments,
  trainTagger: async () => (await import("../tags/train-tagger.js")).trainTagger,
  linkTexts: async () => (await import("../linking/tasks.js")).linkTexts,
  patternOfNames: async () => (await import("../linking/name-pattern.js")).patternOfNames,
  detectOtherLanguage: async () => (await import("../language/detect-language.js")).detectOtherLanguage,
  describeBackends: async () => (await import("./backends.js")).describeBackends,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0];
export type TaskCalls<Name extends TaskName> = object &
  (Parameters<Task<Name>> extends [unknown, { caller: infer Calls }] ? Calls : unknown);
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;
