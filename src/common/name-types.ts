export const NAME_TYPES = ["PERSON", "PLACE", "ORGANIZATION", "OTHER"] as const;

export type NameType = (typeof NAME_TYPES)[number];
