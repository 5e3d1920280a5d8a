// What a viewer may read, written down apart from the server's own list. A new field must be added here.

const connection = (type, path) => ({
  [`${type}Connection`]: { path, open: "edges nodes pageInfo totalCount" },
  [`${type}ConnectionEdge`]: { path: `${path} edges`, open: type === "Concept" ? "cursor match node" : "cursor node" },
});

/** By type: the fields that lead to it from the root, and its own fields. No open field leads to any other type. */
export const FIELDS = {
  Query: {
    open: "_entities _service currentApiKey graph node",
    closed: "apiKeys classify expandSet extractConcepts findEntities graphs job suggestParents tagDocument",
  },
  Mutation: {
    closed: `activateModel addEdge addExclusivePair approveAbove approveSuggestions auditEdges cancelJob
      changeGraphLanguage checkLanguageModel classifyEntities createApiKey createConcept createEntity createGraph createRelease
      createWebhook declareAttribute declareRelationType deleteConcept deleteDocuments deleteEntity deleteGraph
      deleteModel deleteWebhook deprecateConcept discoverTerms draftSuggestions evaluatePlacement expandConcepts extractFromEntities linkEntity
      mendFinding mergeConcept moveConcept orderSiblings placeTerms proposeGaps suggestMappings publishRelease reinstateConcept rejectSuggestions
      relateConcepts removeAttribute removeEdge removeExclusivePair removeRelationType reopenSuggestions revokeApiKey
      setAttributeValues setConceptSlug setConceptTexts setLanguageModelUse setPublicAccess startSpotCheck suggestGroups suggestTags trainModel
      undoChange unlinkEntity unrelateConcepts updateConcept updateEntity withdrawRelease
      mergeEntities relateEntities suggestEntities suggestRelations unrelateEntities
      deprecateConcepts moveConcepts moveProposedTerm renameProposedTerm setAttributeValuesOfConcepts
      createDocument updateDocument linkDocument unlinkDocument
      setMention resetMention
      addMapping removeMapping setBaseIri`,
  },
  Subscription: { closed: "graphChanges jobStatus trainingStatus" },
  Graph: {
    path: "graph",
    open: `attributes baseIri concept conceptByPath conceptCount concepts conceptsByKeys createdAt diff edgeCount id key language
      publishedRelease relationTypes release releases revision roots search tree`,
    closed: `approvalPreview change changes crosswalk crosswalks document documentAttributes documents entities entity entityAttributes entityRelationTypes exclusivePairs isMarking isPublic jobs languageModel model models
      outline quality reviewQueue sources webhooks`,
  },
  Concept: {
    path: "graph concept",
    open: `ancestors attribute attributes childCount children definition deprecated descendants graph graphKey id key
      label labelLanguage mappings neighbourhood ownAttributes parents paths relations replacedBy slug successor synonyms texts version`,
    closed: "changes documents entities entityCount mappingSuggestions mentions parentEdges qualifier",
  },
  ...connection("Concept", "graph search"),
  SearchMatch: { path: "graph search edges match", open: "kind language value" },
  PageInfo: { path: "graph roots pageInfo", open: "endCursor hasNextPage hasPreviousPage startCursor" },
  ConceptText: { path: "graph concept texts", open: "kind language value" },
  TreeEntry: { path: "graph tree", open: "children concept" },
  Attribute: { path: "graph attributes", open: "choices inherited name type" },
  AttributeValue: { path: "graph concept attributes", open: "boolean inheritedFrom language name number type value" },
  OwnAttributeValue: { path: "graph concept ownAttributes", open: "language name value" },
  RelationType: { path: "graph relationTypes", open: "inverse name" },
  ...connection("Relation", "graph concept relations"),
  Relation: { path: "graph concept relations nodes", open: "concept type" },
  Neighbourhood: { path: "graph concept neighbourhood", open: "isCutShort links nodes" },
  NeighbourLink: { path: "graph concept neighbourhood links", open: "fromId inverse kind toId type" },
  Mapping: {
    path: "graph concept mappings",
    open: "confidence iri isBroken madeBy model relation release target targetGraph targetKey",
  },
  ...connection("Release", "graph releases"),
  Release: {
    path: "graph releases nodes",
    open: "conceptCount createdAt id isPublished isWithdrawn name notes publishedAt revision",
  },
  Diff: { path: "graph diff", open: "counts entries" },
  DiffCount: { path: "graph diff counts", open: "count kind" },
  ...connection("DiffEntry", "graph diff entries"),
  DiffEntry: { path: "graph diff entries nodes", open: "differences key kind label newKey" },
  Difference: { path: "graph diff entries nodes differences", open: "after before language name" },
  ApiKey: { path: "currentApiKey", open: "createdAt graph name revokedAt role" },
  _Service: { path: "_service", open: "sdl" },
};

/** `node` and `_entities` can give these too, but never to a viewer. */
export const HIDDEN_NODES = ["Change", "Document", "Edge", "Entity", "Model"];

/** By each path as the server declares it: a request for it, and whether a viewer is let in. */
export const ROUTES = {
  "/": { url: "/", isOpen: true },
  "/g/*view": { url: "/g/shop/review", isOpen: true },
  "/icon.svg": { url: "/icon.svg", isOpen: true },
  "/assets": { url: "/assets/absent.js", isOpen: true, status: 404 },
  "/graphiql": { url: "/graphiql", isOpen: true },
  "/graphiql/fetcher.js": { url: "/graphiql/fetcher.js", isOpen: true },
  "/graphiql/static": { url: "/graphiql/static/absent.js", isOpen: true, status: 404 },
  "/health/live": { url: "/health/live", isOpen: true },
  "/health/ready": { url: "/health/ready", isOpen: true },
  "/graphql": { url: "/graphql?query={__typename}", isOpen: true },
  "/graphs/:key/export": { url: "/graphs/shop/export", isOpen: true },
  "/graphs/:key/imports": { method: "post", url: "/graphs/shop/imports", isOpen: false },
  "/graphs/:key/classifications": { method: "post", url: "/graphs/shop/classifications", isOpen: false },
  "/metrics": { url: "/metrics", isOpen: false },
};
