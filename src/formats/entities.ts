import { quoted, Refusal } from "../common/refusal.js";
import { checkedDescription, checkedText, cleanKey, cleanLabel, MAX_LENGTH } from "../common/text.js";
import { joinRowsByKey } from "./entity-keys.js";
import { type Fields, type Headers, readObjects } from "./objects.js";
import { type EntityRecord, onLine, type Warnings } from "./records.js";
import { headerKey, type SheetChoices } from "./sheet.js";
import type { SourceFile } from "./source-file.js";

type Field = "name" | "key" | "description" | "concepts" | "rejectedConcepts" | "conceptLabels";

/** The headers that the user names, in place of those that are recognised. An empty one names no column. */
export interface EntityChoices extends SheetChoices {
  idColumn?: string;
  labelColumn?: string;
  definitionColumn?: string;
  conceptColumn?: string;
  /** Each record gets its `otherCells`, and there is no warning that those columns are not kept. */
  keepsOtherCells?: boolean;
}

const words = (list: string): string[] => list.trim().split(/\s+/);

/** A shop's own columns may mean something else than ours, so they are read with more caution. */
const SHOP_KEYS = words(`
  handle urlhandle sku productsku itemsku sellersku id entityid productid itemid productcode itemcode itemnumber
  articlenumber variantsku asin gtin ean upc 货号 商品编号 商品编码 编号`);
const SHOP_CATEGORIES = words(`
  category categories productcategory categorypath categoryid categoryname googleproductcategory producttype
  分类 类目 商品分类`);

const HEADERS: Headers<Field> = {
  name: words(`
    name entity entityname label title productname producttitle itemname itemtitle jobtitle product item
    名称 商品名称 标题`),
  key: ["key", ...SHOP_KEYS],
  description: words(`
    description abstract summary productdescription itemdescription longdescription bodyhtml shortdescription
    描述 商品描述`),
  concepts: ["concepts", "concept", ...SHOP_CATEGORIES],
  rejectedConcepts: ["rejectedconcepts"],
  conceptLabels: ["conceptlabels"],
};

function chosenHeaders(choices: EntityChoices): Map<Field, string> {
  const { labelColumn: name, idColumn: key, definitionColumn: description, conceptColumn: concepts } = choices;
  const given = Object.entries({ name, key, description, concepts }).filter(([, header]) => header !== undefined);
  return new Map(given as [Field, string][]);
}

export function entityHeaders(choices: EntityChoices): Headers<Field> {
  const headers = { ...HEADERS };
  for (const [field, header] of chosenHeaders(choices)) headers[field] = header ? [headerKey(header)] : [];
  return headers;
}

/** One record for each row, except that rows with one key make one record. */
export async function readEntities(
  file: SourceFile,
  warnings: Warnings,
  choices: EntityChoices,
): Promise<{ records: EntityRecord[]; skippedKeys: string[] }> {
  const named = new Map([...chosenHeaders(choices)].filter(([, header]) => header));
  const rows: EntityRecord[] = [];
  const unseen = new Map(named);
  for await (const row of readObjects(file, entityHeaders(choices), warnings, {
    ...choices,
    standIn: "key",
    keepsAll: choices.keepsOtherCells,
  })) {
    for (const field of unseen.keys()) if (row.header(field)) unseen.delete(field);
    rows.push({ ...readRow(row, named), otherCells: choices.keepsOtherCells ? otherCellsOf(row) : undefined });
  }
  const missing = [...unseen.values()].at(0);
  if (missing && rows.length > 0) throw new Refusal("INVALID", `The file has no column ${quoted(missing)}.`);
  return { records: joinRowsByKey(rows, warnings), skippedKeys: [] };
}

function otherCellsOf(row: Fields<Field>): Record<string, string> {
  const read = (Object.keys(HEADERS) as Field[]).map(row.header);
  const { headers, cells } = row.whole();
  const entries = headers.map((header, place) => [header.trim(), cells.at(place)?.trim() ?? ""] as const);
  return Object.fromEntries(entries.filter(([header]) => header && !read.includes(header)));
}

function readRow(row: Fields<Field>, named: ReadonlyMap<Field, string>): EntityRecord {
  const shopHeader = (field: Field, headers: string[]): string | undefined => {
    const header = row.header(field);
    return header && !named.has(field) && headers.includes(headerKey(header)) ? header : undefined;
  };
  const guessedKeyHeader = shopHeader("key", SHOP_KEYS);
  const categoryHeader = shopHeader("concepts", SHOP_CATEGORIES);
  const key = guessedKeyHeader && row.isNested("key") ? undefined : row.text("key");
  const concepts = categoryHeader && row.isNested("concepts") ? undefined : row.list("concepts");
  const name = row.text("name");
  const description = row.text("description");
  const rejected = row.list("rejectedConcepts");
  return onLine(row.line, () => ({
    line: row.line,
    key: key && cleanKey(key),
    name: key && !name ? undefined : cleanLabel(name ?? "", "name"),
    description: description && checkedDescription(description.replaceAll("\r\n", "\n")),
    concepts: concepts?.map(cleanReference),
    rejectedConcepts: rejected?.map((label) => cleanLabel(label, "concept")),
    guessedKeyHeader,
    isFromCategories: Boolean(categoryHeader),
    isFromExport: row.header("conceptLabels") !== undefined,
  }));
}

/** It may be a key, so the spaces and accents inside it stay as they are. */
function cleanReference(reference: string): string {
  return checkedText(reference, "concept", MAX_LENGTH.label).trim();
}
