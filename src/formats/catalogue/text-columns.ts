// Which columns hold the products' names and descriptions.
import { mean } from "../../common/collections.js";
import { type Column, hintedAt, isProse, shareOf } from "./column-profiles.js";

/** A second column with this much of the best one's score could be meant as well. */
const CLOSE = 0.8;
/** A description is at least so many times as long as a name. */
const LONGER = 1.5;

const isWordy = ({ hint, shares }: Column): boolean => !hint && shares.words > 0.5;
const wordsOf = ({ texts }: Column): number => mean(texts.map((text) => text.split(/\s+|(?=\p{sc=Han})/u).length));

/** Our own header, or else the best of the known ones that is not far emptier than the rest. */
export function byHeader(field: "name" | "description", columns: readonly Column[]): Column | undefined {
  const hinted = hintedAt(field, columns);
  const filledWithWords = ({ texts, shares }: Column): number => texts.length * (1 - shares.integer);
  const most = Math.max(...hinted.map(filledWithWords));
  const isFull = (column: Column): boolean => filledWithWords(column) >= most / 2;
  return hinted.find((column) => (column.hint?.isOwn && column.texts.length > 0) || isFull(column));
}

/** Names are short phrases that differ from row to row. The best comes first, and then any that is close. */
export function likelyNames(columns: readonly Column[]): Column[] {
  const scored = columns
    .filter((column) => isWordy(column) && column.distinct * 3 >= column.texts.length)
    .map((column) => {
      const isLowerCase = shareOf(column.texts, (text) => /^\p{Ll}\P{Lu}*$/u.test(text)) > 0.5;
      const doubts = [isProse(column) ? 0.4 : 1, wordsOf(column) < 1.3 ? 0.85 : 1, isLowerCase ? 0.85 : 1];
      return { column, score: doubts.reduce((score, doubt) => score * doubt, column.distinct * column.shares.words) };
    })
    .sort((a, b) => b.score - a.score);
  const close = scored.filter(({ score }) => score >= scored[0].score * CLOSE).map(({ column }) => column);
  return close.filter((column) => !close.some((name) => describes(column, name)));
}

function describes(column: Column, name: Column | undefined): boolean {
  if (isProse(column)) return !name || !isProse(name) || column.meanLength > name.meanLength;
  // Beside a header that is known, an unknown one more likely holds tags or remarks.
  const leastWords = name?.hint ? 8 : 3;
  const isList = shareOf(column.texts, (text) => text.split(/[,;|>]/).length * 3 > text.split(" ").length + 3) > 0.5;
  return (
    name !== undefined && !isList && wordsOf(column) >= leastWords && column.meanLength >= name.meanLength * LONGER
  );
}

/** The column with the most prose. */
export function likelyDescription(columns: readonly Column[], name: Column | undefined): Column | undefined {
  const amountOf = ({ distinct, meanLength }: Column): number => distinct * meanLength;
  return columns
    .filter((column) => isWordy(column) && describes(column, name))
    .sort((a, b) => amountOf(b) - amountOf(a))
    .at(0);
}
