// Products in XML: the items of RSS, the entries of Atom, or whichever element a shop repeats.
import { SaxesParser } from "@rubensworks/saxes";
import { groupBy } from "../../common/collections.js";
import { quoted, Refusal } from "../../common/refusal.js";
import { refusalAt } from "../records.js";
import type { SourceFile } from "../source-file.js";
import { type Feed, type FeedRow, FieldColumns } from "./feed.js";

const MAX_NESTING = 200;
/** These become rows as they close, so that the usual feeds are never in memory as a tree. */
const PRODUCT = /^(item|entry|product|offer|shopitem)$/i;
const BLOCK = /^(p|div|ul|ol|li|br|h\d|table|tr|td)$/i;

interface Element {
  /** Without its prefix: `g:title` is `title`. */
  name: string;
  line: number;
  attributes: [string, string][];
  content: (Element | string)[];
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);
const childrenOf = ({ content }: Element): Element[] => content.filter((part) => typeof part !== "string");
const hasText = ({ content }: Element): boolean => content.some((part) => typeof part === "string" && part.trim());
const hasFields = (element: Element): boolean =>
  !hasText(element) && element.attributes.length + childrenOf(element).length > 0;

export async function readXmlFeed(file: SourceFile): Promise<Feed> {
  const columns = new FieldColumns();
  const rows: FeedRow[] = [];
  const addRow = (product: Element): void => {
    const row: FeedRow = { line: product.line, cells: [] };
    putFields(columns, row, product, "");
    rows.push(row);
  };

  const document: Element = { name: "", line: 1, attributes: [], content: [] };
  const open = [document];
  const parser = new SaxesParser();
  const addText = (text: string): void => void open[open.length - 1].content.push(text);
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length > MAX_NESTING)
      throw refusalAt(parser.line, `The XML is past the limit of ${MAX_NESTING} levels of nesting.`);
    const own = Object.entries(attributes).filter(([attribute]) => !attribute.startsWith("xmlns"));
    open.push({ name: localName(name), line: parser.line, attributes: own, content: [] });
  });
  parser.on("closetag", () => {
    const element = open.pop() as Element;
    const isOutermost = (): boolean => open.length > 1 && !open.slice(2).some(({ name }) => PRODUCT.test(name));
    if (PRODUCT.test(element.name) && isOutermost() && hasFields(element)) addRow(element);
    else open[open.length - 1].content.push(element);
  });
  parser.on("error", ({ message }) => {
    // Feeds use HTML's entities, such as &nbsp;, without declaring them. They stay, and are decoded with the text.
    if (/undefined entity|XML declaration must be at the start/.test(message)) return;
    throw refusalAt(
      parser.line,
      `This is not valid XML: ${quoted(message.replace(/^[\d:]+ /, ""))}. Is an & or a < in a text not escaped?`,
    );
  });
  for await (const text of file.text()) parser.write(text);
  parser.close();

  // In an empty RSS or Atom feed, the shop's own title must not pass for a product.
  if (rows.length === 0)
    repeatedBelow(childrenOf(document).filter(({ name }) => name !== "rss" && name !== "feed")).forEach(addRow);
  if (rows.length === 0) throw new Refusal("INVALID", "The XML has no products: no element below its root holds one.");
  return { format: "xml", headers: columns.headers, rows };
}

/** Of the elements with fields, the outermost that recur. Where none does, the one that has the most fields. */
function repeatedBelow(roots: Element[]): Element[] {
  let fullest: Element[] = [];
  const sizeOf = (group: Element[]): number => group.flatMap(childrenOf).length + group.length;
  for (let level = roots.flatMap(childrenOf).filter(hasFields); level.length > 0;) {
    const groups = [...groupBy(level, ({ name }) => name).values()].sort((a, b) => sizeOf(b) - sizeOf(a));
    const repeated = groups.find(({ length }) => length > 1);
    if (repeated) return repeated;
    if (sizeOf(groups[0]) > sizeOf(fullest)) fullest = groups[0];
    level = level.flatMap(childrenOf).filter(hasFields);
  }
  return fullest;
}

function putFields(columns: FieldColumns, row: FeedRow, element: Element, prefix: string): void {
  for (const [name, value] of element.attributes) columns.put(row, prefix + localName(name), value);
  for (const child of childrenOf(element)) {
    const header = prefix + child.name;
    const isProse = hasText(child) || childrenOf(child).some(({ name }) => BLOCK.test(name));
    if (isProse) columns.put(row, header, textOf(child).trim());
    putFields(columns, row, isProse ? { ...child, content: [] } : child, `${header}.`);
  }
}

function textOf({ name, content }: Element): string {
  if (name === "style" || name === "script") return "";
  const text = content.map((part) => (typeof part === "string" ? part : textOf(part))).join("");
  return BLOCK.test(name) ? `${text}\n` : text;
}
