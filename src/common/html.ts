// Shops keep their descriptions as HTML. What is stored and classified is the text that a visitor would read.
import { decodeHTMLStrict } from "entities";
import { compile, type SelectorDefinition } from "html-to-text";

/** A closing tag, or one of those that need none. So "a < b" and "List<String>" are no HTML. */
const TAG = /<\/[a-z][\w:-]*>|<(br|hr|p|li|img|div|span|meta|iframe)(\s+[\w:-]+\s*=[^<>]*)?\s*\/?>|<!--/i;
const MAX_DEPTH = 200;

const formatted = (format: string, selectors: string): { selector: string; format: string }[] =>
  selectors.split(" ").map((selector) => ({ selector, format }));

const blocks = (selectors: string, lineBreaks: number): SelectorDefinition[] =>
  formatted("block", selectors).map((definition) => ({
    ...definition,
    options: { leadingLineBreaks: lineBreaks, trailingLineBreaks: lineBreaks },
  }));

function converter(maxDepth: number | undefined, selectors: SelectorDefinition[]): (html: string) => string {
  const unseen = formatted("skip", "style script noscript template title svg img");
  return compile({
    wordwrap: false,
    limits: { maxDepth },
    selectors: [...unseen, ...formatted("inline", "a"), ...selectors],
  });
}

const convert = converter(MAX_DEPTH, blocks("h1 h2 h3 h4 h5 h6 blockquote ul ol li dt dd table tr td th hr", 1));

const convertArticle = converter(undefined, [
  ...blocks("h1 h2 h3 h4 h5 h6 blockquote ul ol dl table hr div section article header figure figcaption details", 2),
  ...blocks("li dt dd tr td th caption summary", 1),
]);

/** With a blank line between paragraphs. The caller has checked how deep the HTML is. */
export function paragraphsOfHtml(html: string): string {
  return convertArticle(html)
    .replaceAll("\u00ad", "")
    .replaceAll("\u00a0", " ")
    .replaceAll(/\n\s*\n/g, "\n\n")
    .trim();
}

/** Such as `&amp;`, which some exports escape a second time. */
export function withoutEntities(text: string): string {
  return text.includes("&") ? decodeHTMLStrict(decodeHTMLStrict(text)) : text;
}

export function isHtml(text: string): boolean {
  return TAG.test(text);
}

/** Without styles, scripts and images. Plain text stays as it is. */
export function textOfHtml(text: string): string {
  return isHtml(text) ? convert(text).trim() : withoutEntities(text);
}
