/** A table whose rows triggers record as the effects of changes. */
export interface HistoryTable {
  name: string;
  /** The columns, other than the id, that no two rows share. */
  unique?: string[];
  /** SQL for any other way in which the rows `old` and `rival` cannot both be there. */
  clash?: string;
  /** By column: the table that it refers to. */
  references?: Record<string, string>;
}

/** Each comes after those that it refers to. */
export const HISTORY_TABLES: HistoryTable[] = [
  { name: "concepts", unique: ["graph_id", "key"], references: { replaced_by_id: "concepts" } },
  { name: "edges", unique: ["child_id", "parent_id"], references: { parent_id: "concepts", child_id: "concepts" } },
  { name: "entities", unique: ["graph_id", "key"] },
  {
    name: "memberships",
    unique: ["entity_id", "concept_id"],
    references: { entity_id: "entities", concept_id: "concepts" },
  },
  {
    name: "attributes",
    clash:
      "(old.graph_id, old.name) = (rival.graph_id, rival.name) AND old.id <> rival.id AND old.holder IS NOT DISTINCT FROM rival.holder",
  },
  {
    name: "relation_types",
    clash:
      "old.graph_id = rival.graph_id AND old.id <> rival.id AND old.holder IS NOT DISTINCT FROM rival.holder AND ARRAY[old.name, old.inverse] && ARRAY[rival.name, rival.inverse]",
  },
  {
    name: "sibling_orders",
    clash:
      "old.graph_id = rival.graph_id AND old.id <> rival.id AND coalesce(old.parent_id, 0) = coalesce(rival.parent_id, 0)",
    references: { parent_id: "concepts" },
  },
  { name: "sources", unique: ["graph_id", "name"] },
  { name: "source_concepts", unique: ["graph_id", "source", "key"] },
  { name: "releases", unique: ["graph_id", "name"] },
  { name: "exclusive_pairs", unique: ["graph_id", "first", "second"] },
  { name: "documents", unique: ["graph_id", "key"] },
  {
    name: "taggings",
    unique: ["document_id", "concept_id"],
    references: { document_id: "documents", concept_id: "concepts" },
  },
  {
    name: "entity_relations",
    unique: ["subject_id", "type_id", "object_id"],
    references: { subject_id: "entities", type_id: "relation_types", object_id: "entities", document_id: "documents" },
  },
  {
    name: "mention_corrections",
    references: { document_id: "documents", concept_id: "concepts", entity_id: "entities" },
  },
  {
    name: "suggestions",
    unique: ["graph_id", "fingerprint"],
    // A term cannot be both a new concept and a synonym, say.
    clash: `(old.graph_id, old.subject) = (rival.graph_id, rival.subject) AND old.kind <> rival.kind
      AND old.status = 'APPROVED' AND rival.status = 'APPROVED'`,
  },
];

/**
 * Stands for a table in the effects that hold concepts as they were before a change of language gave them other labels.
 * Releases are read back through these, and undoing passes over them.
 */
export const RELABELLED = "relabelled_concepts";
