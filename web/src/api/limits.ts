// The server's limits on what a person types, so that a field stops where the server would refuse.

export const MAX_SEARCH_LENGTH = 200;
/** Of the name that a person gives for the history. */
export const MAX_ACTOR_LENGTH = 200;
export const MAX_SOURCE_LENGTH = 200;
/** Of the name of an attribute or a relation type. */
export const MAX_PROPERTY_NAME_LENGTH = 64;
