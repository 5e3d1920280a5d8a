// A file of documents: rows, one article, or plain text whose paragraphs are the documents.
import { type AttributeType, DOCUMENT_ATTRIBUTES } from "../common/concept-properties.js";
import { isHtml } from "../common/html.js";
import { quoted, Refusal } from "../common/refusal.js";
import { checkedText, cleanKey, cleanLabel, MAX_LENGTH } from "../common/text.js";
import { type Article, articleOf, MARKUP_EXTENSIONS, STARTS_AS_PAGE } from "./articles.js";
import { categoriesAt } from "./catalogue/category-cells.js";
import { cleanDocumentText, keyOfText } from "./document-text.js";
import { textsOf } from "./json-objects.js";
import { Fields, type Headers, holdsObjects, readObjects } from "./objects.js";
import { ATTRIBUTE_HEADER, type DocumentRecord, onLine, type Warnings } from "./records.js";
import { headerKey, type SheetChoices } from "./sheet.js";
import { gather, type Line, type SourceFile } from "./source-file.js";
import { textOfArticle } from "./web-page.js";

const spelt = (headers: string): string[] => headers.split(" ");

const HEADERS = {
  text: spelt(
    "text content body fulltext articlebody articletext bodytext bodyhtml postcontent inhalt texte texto 正文 内容",
  ),
  id: spelt("id key documentid docid articleid postid"),
  title: spelt("title headline posttitle titel titre titulo 标题"),
  concepts: spelt("concepts concept tags subjects topics categories category schlagworter 标签"),
  conceptLabels: ["conceptlabels"],
  author: spelt("author authors authorname byline creator autor auteur 作者"),
  url: spelt("url canonicalurl link permalink weburl 链接"),
  date: spelt(
    "date datepublished publicationdate publishdate publisheddate publishedat pubdate postdate datum fecha 日期",
  ),
};
type Field = keyof typeof HEADERS;

export interface DocumentChoices extends SheetChoices {
  idColumn?: string;
  labelColumn?: string;
  definitionColumn?: string;
  conceptColumn?: string;
  /** `all`, or the headers of further columns to keep, separated by commas. */
  attributes?: string;
}

const MAX_ARTICLE_MB = 20;
const SENTENCE_END = /[.!?。！？]["'”’)]*$/;
/** Only so many characters at the end of a paragraph are searched for it, however long that is. */
const SENTENCE_END_LENGTH = 9;

interface Paragraph extends Line {
  lastLine: number;
}

export async function* readDocuments(
  file: SourceFile,
  warnings: Warnings,
  choices: DocumentChoices,
): AsyncGenerator<DocumentRecord> {
  const headers = headersOf(choices);
  const isNamedAsArticle = MARKUP_EXTENSIONS.includes(file.extension);
  if (isNamedAsArticle || STARTS_AS_PAGE.test(file.head)) {
    const fields: Partial<Record<Field, string>> = {
      ...(await readArticle(file)),
      id: isNamedAsArticle ? file.name.normalize() : undefined,
    };
    yield documentOf(new Fields<Field>(1, (field) => fields[field], []), fields.text ?? "");
  } else if (holdsObjects(file, headers, choices)) yield* readRows(file, headers, warnings, choices);
  else
    for await (const { line, text } of readParagraphs(file))
      yield onLine(line, () => ({ line, key: keyOfText(text), text: cleanDocumentText(text) }));
}

/** Refuses a file that makes no document. */
export async function readArticle(file: SourceFile): Promise<Article> {
  const article = articleOf(file.name, (await gather(file.text(), "an article", MAX_ARTICLE_MB)).join(""));
  return {
    ...article,
    title: article.title && cleanLabel(article.title, "title"),
    text: cleanDocumentText(article.text),
  };
}

/** A column that the user names takes the place of the usual ones. Given empty, the field is not read. */
function headersOf({ idColumn, labelColumn, definitionColumn, conceptColumn }: DocumentChoices): Headers<Field> {
  const named = Object.entries({ id: idColumn, title: labelColumn, text: definitionColumn, concepts: conceptColumn });
  const chosen = named.flatMap(([field, header]) =>
    header === undefined ? [] : [[field, header ? [headerKey(header)] : []] as const],
  );
  return { ...HEADERS, ...Object.fromEntries(chosen) };
}

async function* readRows(
  file: SourceFile,
  headers: Headers<Field>,
  warnings: Warnings,
  choices: DocumentChoices,
): AsyncGenerator<DocumentRecord> {
  const wanted = (choices.attributes ?? "").split(",").map(headerKey).filter(Boolean);
  const keeps = (header: string): boolean =>
    ATTRIBUTE_HEADER.test(header) || wanted.includes("all") || wanted.includes(headerKey(header));
  const { idColumn, labelColumn, conceptColumn } = choices;
  // Not every row of JSON has every field, so only the end of the file shows that one is missing.
  const unseen = new Map(
    Object.entries({ id: idColumn, title: labelColumn, concepts: conceptColumn }).filter(([, header]) => header),
  );
  const unseenOthers = new Set(wanted.filter((key) => key !== "all" && !Object.values(headers).flat().includes(key)));
  let [rowCount, textCount] = [0, 0];
  for await (const row of readObjects(file, headers, warnings, choices, { keeps })) {
    for (const field of unseen.keys()) if (row.read(field as Field) !== undefined) unseen.delete(field);
    for (const [header] of row.others) unseenOthers.delete(headerKey(header));
    const body = row.text("text");
    const text = body && isMarkup(row, body) ? onLine(row.line, () => textOfArticle(body)) : body;
    rowCount++;
    if (body && text) {
      textCount++;
      yield documentOf(row, text, body);
    } else warnings.flaw(row.line, "The row has no text.", "It is left out.");
  }
  if (rowCount === 0) return;
  if (textCount === 0)
    throw new Refusal("INVALID", `No row has a text in the field ${quoted(headers.text.at(0) ?? "text")}.`);
  const missing = [...unseen.values(), ...unseenOthers].at(0);
  if (missing) throw new Refusal("INVALID", `The file has no column ${quoted(missing)}.`);
}

/** Our own export holds the texts just as they are stored. */
const isFromExport = (row: Fields<Field>): boolean => row.read("conceptLabels") !== undefined;

/** As a content system exports an article. A text that only has a tag somewhere in it stays as it is. */
function isMarkup(row: Fields<Field>, text: string): boolean {
  return !isFromExport(row) && /^\s*<[a-z!]/i.test(text) && text.trimEnd().endsWith(">") && isHtml(text);
}

/** Of a column that is always kept as the attribute. */
export function documentHeader(name: string, type: AttributeType): string {
  return `attribute:${name}:${type.toLowerCase()}`;
}

/** `source` is the text as the file has it. */
function documentOf(row: Fields<Field>, text: string, source = text): DocumentRecord {
  const { line } = row;
  const [id, title, concepts] = [row.text("id"), row.text("title"), row.read("concepts")];
  const usual = Array.from(
    DOCUMENT_ATTRIBUTES,
    ([name, type]) => [documentHeader(name, type), row.read(name as Field)] as const,
  );
  const cells = [...usual, ...row.others].map(
    ([header, value]) => [header, textsOf(value, ["name"]).join("; ")] as const,
  );
  const listed = typeof concepts === "string" ? concepts : textsOf(concepts, ["key", "path", "label", "name", "id"]);
  return onLine(line, () => ({
    line,
    key: id ? cleanKey(id) : keyOfText(source.replaceAll("\r\n", "\n")),
    title: title && cleanLabel(title, "title"),
    text: cleanDocumentText(text),
    concepts:
      concepts == null
        ? undefined
        : categoriesAt({ line, cells: [listed] }, 0)?.map((reference) =>
            checkedText(reference, "concept", MAX_LENGTH.label),
          ),
    isFromExport: isFromExport(row),
    otherCells: Object.fromEntries(cells.filter(([, cell]) => cell)),
  }));
}

/** A paragraph ends at a blank line, or at a line that ends a sentence: so both wrapped and unwrapped text work. */
async function* readParagraphs(file: SourceFile): AsyncGenerator<Line> {
  let paragraph: Paragraph | undefined;
  for await (const { line, text } of file.lines()) {
    if (paragraph && continuesOn(paragraph, line)) {
      paragraph.text += `\n${text}`;
      paragraph.lastLine = line;
      continue;
    }
    if (paragraph) yield paragraph;
    paragraph = { line, text, lastLine: line };
  }
  if (paragraph) yield paragraph;
}

function continuesOn({ text, lastLine }: Paragraph, line: number): boolean {
  return (
    lastLine === line - 1 && text.length < MAX_LENGTH.definition && !SENTENCE_END.test(text.slice(-SENTENCE_END_LENGTH))
  );
}
