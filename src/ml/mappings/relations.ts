/** As in SKOS: with BROAD, the target is the broader of the two. In the order of the network's options. */
export const RELATIONS = ["EXACT", "CLOSE", "BROAD", "NARROW"] as const;

export type Relation = (typeof RELATIONS)[number];

/** A concept's counterpart in the target, or that it has none. */
export type Counterpart = { relation: Relation; targetId: number } | { relation: "NONE"; targetId?: undefined };

export const isEquivalence = (relation: Counterpart["relation"]): boolean =>
  relation === "EXACT" || relation === "CLOSE";
