// Some fields of a concept hold the keys of other concepts. People read those by their labels.
import { groupBy, unique } from "../common/collections.js";

const FIELDS_OF_KEYS = ["parent", "replaced by", "related", "order"];

/** `field` is the name of a fact. */
export function holdsKeys(field: string): boolean {
  return FIELDS_OF_KEYS.includes(field) || field.startsWith("relation:");
}

/**
 * What to call each of some keys that are shown together. Namesakes also get their keys, or a move from one to the other
 * would look like no change. A key with no label, as of another vocabulary, stays as it is.
 */
export function namesAmong(
  keys: readonly string[],
  labelOf: (key: string) => string | undefined,
): (key: string) => string {
  const keysByLabel = groupBy(unique(keys), labelOf);
  return (key) => {
    const label = labelOf(key);
    if (label === undefined) return key;
    return keysByLabel.get(label)?.length === 1 ? label : `${label} (${key})`;
  };
}
