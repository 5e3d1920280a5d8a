// One file of text, Markdown or HTML as one article.
import { extname } from "node:path";
import MarkdownIt from "markdown-it";
import { parseDocument } from "yaml";
import { onOneLine } from "../common/text.js";
import { textsOf } from "./json-objects.js";
import { type Article, readPage } from "./web-page.js";

export type { Article };

const MARKDOWN_EXTENSIONS = ["md", "markdown"];
const HTML_EXTENSIONS = ["html", "htm", "xhtml"];
export const MARKUP_EXTENSIONS = [...MARKDOWN_EXTENSIONS, ...HTML_EXTENSIONS];
export const ARTICLE_EXTENSIONS = ["txt", "text", ...MARKUP_EXTENSIONS];
export const STARTS_AS_PAGE = /^\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b/i;

/** YAML between hyphens, or TOML between plus signs. */
const FRONT_MATTER =
  /^(---|\+\+\+)[ \t]*\n(?=[ \t]*(?:#.*\n\s*)*[\w"'][^\n]*[:=])([^]{0,100000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
/** A short first line that stands alone and ends no sentence. */
const TITLE_LINE = /^([^\n]{0,119}[^\s.,;:。，；：])[ \t]*\n(?:[=-]{3,}[ \t]*\n|[ \t]*\n)(?=\s*\S)/;
/** Hugo's shortcodes and Jekyll's tags, which stand for embedded things. */
const TEMPLATE_TAG = /\{\{[<%].{0,500}?[>%]\}\}|\{%.{0,500}?%\}/g;

const markdown = new MarkdownIt({ html: true });

/** The text is empty if the file has none. The date is as the file writes it. */
export function articleOf(fileName: string, content: string): Article {
  const extension = extname(fileName).slice(1).toLowerCase();
  const whole = content.replaceAll(/\r\n?/g, "\n").replace(/^\ufeff?\s*\n|^\ufeff/, "");
  if (HTML_EXTENSIONS.includes(extension) || STARTS_AS_PAGE.test(whole)) return readPage(whole);

  const matter = FRONT_MATTER.exec(whole);
  const stated = matter ? frontMatterOf(matter[2]) : {};
  const body = whole.slice(matter?.[0].length);
  const article = MARKDOWN_EXTENSIONS.includes(extension)
    ? readPage(markdown.render(body.replaceAll(TEMPLATE_TAG, "")), { isBare: true, title: stated.title })
    : plainArticle(body.trim(), stated.title);
  return { ...article, ...stated };
}

function plainArticle(text: string, statedTitle: string | undefined): Article {
  const heading = statedTitle ? null : TITLE_LINE.exec(text);
  return heading ? { title: onOneLine(heading[1]), text: text.slice(heading[0].length).trim() } : { text };
}

/** By field: what front matter calls it, best first. */
const FRONT_MATTER_NAMES = {
  title: ["title"],
  author: ["author", "authors", "byline"],
  url: ["canonical_url", "canonicalurl", "canonical", "url", "source_url", "link", "source", "permalink"],
  date: ["date", "pubdate", "publishdate", "published_at", "date_published", "published", "created"],
};

/** Each field is parsed by itself, so that a slip in one costs no other. TOML's simple values are valid YAML too. */
function frontMatterOf(matter: string): Omit<Article, "text"> {
  const fields = new Map<string, string>();
  for (const [, name, value] of matter.matchAll(/^["']?([\w-]+)["']?[ \t]*[:=](.*(?:\n[ \t-].*)*)/gm)) {
    const parsed = parseDocument(`value: ${value}`, { schema: "failsafe" });
    // As in `title: Tea: a history`, which YAML forbids and people write.
    const isSound = parsed.errors.length === 0 && !/(^|[\s[,])\*/.test(value);
    const text = isSound ? namesIn((parsed.toJS() as { value: unknown }).value) : onOneLine(value);
    if (text && !/^(null|~|true|false)$/.test(text)) fields.set(name.toLowerCase(), text);
  }
  const found = Object.entries(FRONT_MATTER_NAMES).flatMap(([field, names]) => {
    const values = names.flatMap((name) => fields.get(name) ?? []);
    const value = values.find((text) => field !== "url" || /^https?:/i.test(text));
    return value ? [[field, value] as const] : [];
  });
  return Object.fromEntries(found);
}

const namesIn = (value: unknown): string => onOneLine(textsOf(value, ["name"]).join("; "));
