export const MIN_TAGGED_DOCUMENTS = 10;

/** How many of the places that name a concept are given with it. */
export const MAX_SPANS = 50;
