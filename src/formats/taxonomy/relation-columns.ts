// What the columns of a list with no header hold, judged by their values.
import { range, unique } from "../../common/collections.js";
import { counted } from "../../common/text.js";
import { codeTree } from "./code-parents.js";
import type { Role } from "./column-roles.js";
import { CODE, MOST, NO_PARENT, share } from "./sheet-cells.js";
import { PARENT_SEPARATOR } from "./sheet-parents.js";

const MAX_COLUMNS = 10;
export const MAX_TITLE_LINES = 5;
/** Such as A01.111. */
const DOTTED_CODE = /^(?=.)[A-Z]{0,3}\d*(\.\w+)*$/;
// What the middle column of "child is-a parent" says, and that of "parent has-child child".
const UPWARDS = /(^|[:#/])(is[ _-]?a|broader|subclass[ _]?of|child[ _]?of|has[ _]?parent|hypernym)$/i;
const DOWNWARDS = /(^|[:#/])(narrower|parent[ _]?of|has[ _]?child|hyponym)$/i;

export interface Guess {
  roles: Role[];
  /** The parents are in the ids, as "A01" is in "A01.111". */
  isCoded?: boolean;
  /** What decided which column holds the parents. */
  reason?: string;
  /** Nothing did. */
  isUndecided?: boolean;
}

const isIri = (value: string): boolean => /^(https?:\/\/|urn:)\S+$/.test(value);
const isId = (value: string): boolean => isIri(value) || /^\S*\d\S*$/.test(value);

function formsTree(values: string[]): boolean {
  return values.every((value) => CODE.test(value) || DOTTED_CODE.test(value)) && codeTree(unique(values)).isConvincing;
}

/** Undefined when the values show nothing. */
export function guessRoles(rows: string[][]): Guess | undefined {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  if (width < 2 || width > MAX_COLUMNS) return undefined;
  const columns = range(width).map((index) => rows.map((cells) => cells.at(index) ?? ""));
  const padded = (...roles: Role[]): Role[] => range(width).map((index) => roles.at(index) ?? "ignored");
  const [first, second] = columns;
  const third = columns.at(2);
  const isWordy = (values: string[]): boolean => share(values, (value) => value !== "" && !isId(value)) > 0.5;

  if (width === 3 && second.every((value) => UPWARDS.test(value)))
    return { roles: [childRole(first), "ignored", "parent"], reason: `the second column says "${second[0]}"` };
  if (width === 3 && third && second.every((value) => DOWNWARDS.test(value)))
    return { roles: ["parent", "ignored", childRole(third)], reason: `the second column says "${second[0]}"` };
  if (width === 2 && isWordy(first) && formsTree(second)) return { roles: ["label", "id"], isCoded: true };
  // Words above a column of ids are a header that was not understood, perhaps below a title.
  const isHeaded = (values: string[]): boolean => {
    const last = values.findLastIndex((value) => !isId(value));
    return Boolean(values[last]) && last < MAX_TITLE_LINES && values.length > 3 * last + 1;
  };
  if (columns.some(isHeaded)) return undefined;
  const startsWithIds = first.every(isId) || (formsTree(first) && isWordy(second));
  const endsWithIds = second.every((value) => isId(value) || !value);
  // Two columns of the same sort are children and parents.
  if (width === 2 && startsWithIds === endsWithIds) return guessDirection(first, second);

  const ids = new Set(first);
  const namesIds = (values: string[]): boolean =>
    share(
      values.filter((value) => value && !NO_PARENT.test(value)).flatMap((value) => value.split(PARENT_SEPARATOR)),
      (value) => ids.has(value),
    ) >= MOST;
  const reason = "its values are ids from the first column";
  if (third && isWordy(second) && namesIds(third)) return { roles: padded("id", "label", "parent"), reason };
  if (third && isWordy(third) && namesIds(second)) return { roles: padded("id", "parent", "label"), reason };
  // A sheet with no header has more readings.
  const mayNameIds = columns
    .slice(2)
    .some((values) => namesIds(values) || share(values, (value) => /[>/]/.test(value)) > 0.5);
  if (!startsWithIds || !isWordy(second) || mayNameIds) return undefined;
  if (formsTree(first)) return { roles: padded("id", "label"), isCoded: true };
  if (!third) return { roles: ["id", "label"] };
  if (!isWordy(third)) return { roles: padded("id", "label", first.every(isIri) ? "notation" : "ignored") };
  const pairs = guessDirection(second, third);
  const terms = new Set(second);
  // The first column then numbers the relations, since a term with two parents has two rows.
  if (!pairs.isUndecided || third.some((value) => terms.has(value)))
    return { ...pairs, roles: padded("ignored", ...pairs.roles) };
  const holdsSentences = share(third, (value) => value.split(" ").length > 3) > 0.5;
  return { roles: padded("id", "label", holdsSentences ? "definition" : "ignored") };
}

function childRole(values: string[]): Role {
  return values.every(isId) ? "id" : "label";
}

/** A taxonomy fans out, so it has clearly fewer parents than children. */
function guessDirection(left: string[], right: string[]): Guess {
  const [leftCount, rightCount] = [left, right].map((values) => new Set(values.filter(Boolean)).size);
  const fewer = Math.min(leftCount, rightCount);
  const more = Math.max(leftCount, rightCount);
  const reason = `it has ${counted(fewer, "different value")}, and the other ${more}`;
  const roles: Role[] = leftCount < rightCount ? ["parent", childRole(right)] : [childRole(left), "parent"];
  return { roles, reason, isUndecided: fewer >= MOST * more };
}
