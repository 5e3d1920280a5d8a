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
  { name: "exclusive_pairs", unique: ["graph_id", "first", "second"] },
  { name: "documents", unique: ["graph_id", "key"] },
  {
    name: "suggestions",
    unique: ["graph_id", "fingerprint"],
    // A term cannot be both a new concept and a synonym, say.
    clash: `(old.graph_id, old.subject) = (rival.graph_id, rival.subject) AND old.kind <> rival.kind
      AND old.status = 'APPROVED' AND rival.status = 'APPROVED'`,
  },
];
