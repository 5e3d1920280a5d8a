export interface IndexSettings {
  /** Whether recurring phrases of the documents become candidates, beside the graph's entities. */
  mining: boolean;
  mentionsPerName: number;
}

export const DEFAULT_MENTIONS_PER_NAME = 12;
export const MAX_CANDIDATES = 50_000;

export interface ExpansionSettings {
  guidance: "LENIENT" | "STRICT" | "NO_FILTER" | "NONE";
  aggregator: "RECIPROCAL_RANK" | "SCORE";
  scoring: "MOSTLY_GLOBAL" | "PAPER" | "AUTHORS";
  nameGeneration: "ONCE" | "TWICE" | "EVERY_ROUND";
  evidence: "ALL" | "MENTIONS";
  classFit: "CENTRED" | "PAPER";
  ranking: "PROBABILITY" | "ORDER_ADDED";
}

export const DEFAULT_EXPANSION: ExpansionSettings = {
  guidance: "LENIENT",
  aggregator: "RECIPROCAL_RANK",
  scoring: "MOSTLY_GLOBAL",
  nameGeneration: "TWICE",
  evidence: "ALL",
  classFit: "CENTRED",
  ranking: "PROBABILITY",
};

/** Of one query. */
export const MAX_SEEDS = 100;
export const MAX_MEMBERS = 200;
