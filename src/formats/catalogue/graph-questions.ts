/** What a cell of categories names. */
export interface Naming {
  /** The concepts that it would link. */
  ids: number[];
  /** Those, and all that are above them. */
  lineage: number[];
  /** How many concepts the longest of their lineages has. */
  depth: number;
}

/** What the reader of a catalogue asks, to try its columns. Each answer is in the order of the question. */
export interface GraphQuestions {
  /** Of the graph whose concepts are named. */
  hasConcepts(): Promise<boolean>;
  /** Each cell is a list of items. Null where none of them is a concept's name, not even an ambiguous one. */
  namings(cells: string[][]): Promise<(Naming | null)[]>;
  /** Of texts that name no concept: a sentence about the first that would, but for its accents. */
  nearMiss(texts: string[]): Promise<string | null>;
  /** Of the graph that is imported into: the name of the entity that has each key. */
  entityNames(keys: string[]): Promise<(string | null)[]>;
  /** Whether each finds an entity there: as its key, as that of one merged into it, or as an external id. */
  findsEntity(keys: string[]): Promise<boolean[]>;
}
