// Shops keep their descriptions as HTML. What is stored and classified is the text that a visitor would read.
import { decodeHTMLStrict } from "entities";
import { compile } from "html-to-text";

/** A closing tag, or one of those that need none. So "a < b" and "List<String>" are no HTML. */
const TAG = /<\/[a-z][\w:-]*>|<(br|hr|p|li|img|div|span|meta|iframe)(\s+[\w:-]+\s*=[^<>]*)?\s*\/?>|<!--/i;
const MAX_DEPTH = 200;

const formatted = (format: string, selectors: string): { selector: string; format: string }[] =>
  selectors.split(" ").map((selector) => ({ selector, format }));

const convert = compile({
  wordwrap: false,
  limits: { maxDepth: MAX_DEPTH },
  selectors: [
    ...formatted("skip", "style script noscript template title svg img"),
    ...formatted("inline", "a"),
    ...formatted("block", "h1 h2 h3 h4 h5 h6 blockquote ul ol li dt dd table tr td th hr").map((definition) => ({
      ...definition,
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
  ],
});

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
