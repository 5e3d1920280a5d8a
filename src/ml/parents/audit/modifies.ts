import { range } from "../../../common/collections.js";
import { unitsOf } from "../../../common/names.js";
import { stem } from "../taxonomy/wording.js";

const CONJUNCTIONS = new Set([",", "/", "&", "and", "or", "und", "et", "y", "e", "и", "和", "与", "及", "、"]);

/**
 * Whether a label only qualifies another, as "Grills" does in "Grill Accessories" and in "Accessories for Grills". The
 * two look very much alike, and the first is never a kind of the second. In "Grills & Smokers" it is one of a list.
 */
export function modifies(label: string, other: string): boolean {
  const words = unitsOf(label).map(({ folded }) => folded);
  const others = unitsOf(other).map(({ folded }) => folded);
  return range(Math.max(0, others.length - words.length + 1)).some((start) => {
    if (!words.every((word, offset) => stem(word) === stem(others[start + offset]))) return false;
    const end = start + words.length;
    if (others[start - 1] === "for") return true;
    if (end === others.length) return false;
    // In "Grill & Smoker Accessories", the lost plural shows that the whole list qualifies.
    return !CONJUNCTIONS.has(others[end]) || others[end - 1] !== words.at(-1);
  });
}
