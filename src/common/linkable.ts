export interface LinkTarget {
  kind: "concept" | "entity";
  id: number;
}

/** A concept or an entity, as a text may name it. */
export interface Linkable extends LinkTarget {
  /** Its label or name, and then its synonyms or aliases. */
  names: string[];
  /** What tells it from its namesakes. The first line names what it is filed under, and the rest is any text about it. */
  context: string;
}

export function keyOfTarget({ kind, id }: LinkTarget): string {
  return `${kind} ${id}`;
}
