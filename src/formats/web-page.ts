// The article on a web page: its text without what surrounds it, and what the page says about it.
import { render } from "dom-serializer";
import { DomUtils, parseDocument } from "htmlparser2";
import { readDate } from "../common/dates.js";
import { paragraphsOfHtml, withoutEntities } from "../common/html.js";
import { Refusal } from "../common/refusal.js";
import { onOneLine } from "../common/text.js";
import { textsOf } from "./json-objects.js";
import { isObject, type JsonObject } from "./taxonomy/json-values.js";

export interface Article {
  title?: string;
  text: string;
  author?: string;
  url?: string;
  date?: string;
}

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Page = ReturnType<typeof parseDocument> | Element;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const NO_TEXT = words(
  "script style noscript template svg iframe object canvas video audio select button textarea title",
);
const SURROUNDINGS = words("nav footer aside menu dialog");
const SURROUNDING_ROLES = words("navigation banner contentinfo complementary search dialog alertdialog menu menubar");
/** In a class or an id. */
const SURROUNDING_NAME =
  /(^|[\s_-])(nav|navbar|navigation|navbox|menu|breadcrumbs?|sidebar|footer|masthead|toc|catlinks|cookies?|consent|share|sharing|social|related|newsletter|advert|advertisement|ads?|promo|pagination|skip|editsection|noprint|headerlink|sr-only|visually-hidden)($|[\s_-])/i;
/** A whole class or id. Readers' comments go even where they outweigh the article. */
const COMMENTS = /(^|\s)(comments|comments-area|comment-list|disqus_thread)($|\s)/i;
/** The text of a link to a heading or a footnote. */
const ANCHOR_MARK = /^([#¶§↩^]\ufe0e?|\[\d+\])$/;
const LINK_LISTS = words("div ul ol table section");
/** A block with three links or more, and so much of its text in them, is navigation. */
const NAVIGATION = { links: 3, share: 0.8 };
/** Prose is what stands outside links. A part with this share of it holds the article, whatever it is called. */
const ARTICLE_SHARE = 0.5;
const EARLY_HEADINGS = 3;
/** The libraries recurse. */
const MAX_DEPTH = 1000;
const SITE_SEPARATOR = /^\s*[|:·•»_–—-]|[|:·•»_–—-]\s*$/;

/** With `isBare` the HTML is the article alone, as that of Markdown is. A heading that repeats the title is left out. */
export function readPage(html: string, { isBare = false, title: givenTitle = "" } = {}): Article {
  const page = parsed(html);
  const about = isBare ? { title: givenTitle } : metadataOf(page);
  removeAll(page, isUnseen);
  // The article's heading may stand among its surroundings.
  const topHeadings = DomUtils.getElementsByTagName("h1", page.children);
  const body = isBare ? page : withoutSurroundings(page);
  const headings = DomUtils.findAll(({ name }) => /^h[1-3]$/.test(name), body.children).slice(0, EARLY_HEADINGS);
  const whole = lineOf(body);
  const isTitle = (heading: Element): boolean => {
    const line = lineOf(heading);
    if (about.title) return isBare ? line === about.title : isIn(about.title, line);
    return line !== "" && (whole.startsWith(line) || (heading.name === "h1" && topHeadings.length === 1));
  };
  const heading = [...headings, ...topHeadings].find(isTitle);
  const title = lineOf(heading) || about.title || undefined;
  if (heading && whole !== title) DomUtils.removeElement(heading);
  return { ...about, title, text: paragraphsOfHtml(render(body.children)) };
}

/** Of HTML that is an article's text and no more. */
export function textOfArticle(html: string): string {
  parsed(html);
  return paragraphsOfHtml(html);
}

function parsed(html: string): Page {
  const page = parseDocument(html);
  let level = page.children;
  for (let depth = 0; level.length > 0; depth++, level = level.flatMap(DomUtils.getChildren))
    if (depth > MAX_DEPTH)
      throw new Refusal("INVALID", `The HTML is nested deeper than the limit of ${MAX_DEPTH} levels.`);
  return page;
}

const lineOf = (node: Page | undefined): string => (node ? onOneLine(DomUtils.textContent(node)) : "");

/** Whether a page's title is the heading, perhaps beside the site's name. That is taken to be the shorter if it comes last. */
function isIn(title: string, heading: string): boolean {
  if (!heading || title === heading) return title === heading;
  if (title.startsWith(heading)) return SITE_SEPARATOR.test(title.slice(heading.length));
  const before = title.slice(0, -heading.length);
  return title.endsWith(heading) && SITE_SEPARATOR.test(before) && before.length < heading.length;
}

function removeAll(node: Page, test: (element: Element) => boolean): void {
  node.children = node.children.filter((child) => !DomUtils.isTag(child) || !test(child));
  for (const child of node.children) if (DomUtils.isTag(child)) removeAll(child, test);
}

function isUnseen(element: Element): boolean {
  const { name, attribs } = element;
  if (name === "a" && attribute(element, "href").startsWith("#") && ANCHOR_MARK.test(lineOf(element))) return true;
  return NO_TEXT.has(name) || "hidden" in attribs || /display\s*:\s*none/i.test(attribute(element, "style"));
}

const attribute = ({ attribs }: Element, name: string): string => (name in attribs ? attribs[name] : "");

const namesOf = (element: Element): string => `${attribute(element, "class")} ${attribute(element, "id")}`;

interface Amount {
  characters: number;
  linked: number;
  links: number;
}

/** Returns the part that holds the article. */
function withoutSurroundings(page: Page): Page {
  const amounts = new Map<Page, Amount>();
  function measure(node: Page): Amount {
    const amount = { characters: 0, linked: 0, links: 0 };
    for (const child of node.children) {
      if (DomUtils.isText(child)) amount.characters += child.data.trim().length;
      if (!DomUtils.isTag(child)) continue;
      const inner = measure(child);
      const isLink = child.name === "a" && "href" in child.attribs;
      amount.characters += inner.characters;
      amount.linked += isLink ? inner.characters : inner.linked;
      amount.links += inner.links + Number(isLink);
    }
    amounts.set(node, amount);
    return amount;
  }
  const amountOf = (node: Page): Amount => amounts.get(node) as Amount;
  const proseOf = (node: Page): number => amountOf(node).characters - amountOf(node).linked;
  const remove = (root: Page, test: (element: Element) => boolean): void => {
    removeAll(root, test);
    measure(root);
  };

  remove(page, (element) => {
    if (SURROUNDINGS.has(element.name) || SURROUNDING_ROLES.has(attribute(element, "role"))) return true;
    return COMMENTS.test(namesOf(element)) && !DomUtils.existsOne(({ name }) => name === "h1", element.children);
  });
  const marked = DomUtils.findAll(isMarkedAsContent, page.children);
  const largest = marked.reduce<Page>(
    (best, next) => (best === page || proseOf(next) > proseOf(best) ? next : best),
    page,
  );
  // One of several articles, or a teaser, is not the whole. A page's one `main` is.
  const isWhole =
    DomUtils.isTag(largest) && (largest.name === "main" || proseOf(largest) >= ARTICLE_SHARE * proseOf(page));
  const body = isWhole && proseOf(largest) > 0 ? largest : page;
  const article = marked.filter(({ name }) => name === "article").find((next) => proseOf(next) > 0);
  const holders = new Set<unknown>();
  for (let node: Element["parent"] | undefined = article; node; node = node.parent) holders.add(node);
  remove(body, (element) => {
    if (holders.has(element) || proseOf(element) > ARTICLE_SHARE * proseOf(body)) return false;
    // An article's own sections and headings are named after what they are about.
    if (SURROUNDING_NAME.test(isAboutItself(element) ? attribute(element, "class") : namesOf(element))) return true;
    if (body === page && (element.name === "header" || /(^| )(site-)?header( |$)/.test(namesOf(element))))
      return !isInArticle(element);
    const { characters, linked, links } = amountOf(element);
    return LINK_LISTS.has(element.name) && links >= NAVIGATION.links && linked > NAVIGATION.share * characters;
  });
  return body;
}

function isMarkedAsContent(element: Element): boolean {
  return ["main", "article"].includes(element.name) || attribute(element, "role") === "main";
}

/** Such as `<section id="social-history">`. */
function isAboutItself(element: Element): boolean {
  return /^(h[1-6]|section|span|p)$/.test(element.name);
}

function isInArticle({ parent }: Element): boolean {
  return parent !== null && DomUtils.isTag(parent) && (isMarkedAsContent(parent) || isInArticle(parent));
}

function metadataOf(page: Page): Omit<Article, "text"> {
  const all = (name: string): Element[] => DomUtils.getElementsByTagName(name, page.children);
  const metas = all("meta");
  const meta = (names: string): string[] =>
    names.split(" ").map((name) => {
      const named = metas.filter((tag) =>
        ["name", "property", "itemprop"].some((key) => attribute(tag, key).toLowerCase() === name),
      );
      return [...new Set(named.map((tag) => attribute(tag, "content")))].join("; ");
    });
  const linked = all("script")
    .filter((script) => attribute(script, "type") === "application/ld+json")
    .flatMap((script) => linkedArticles(DomUtils.textContent(script)));
  const stated = (field: string): string[] =>
    linked.map((own) => withoutEntities(textsOf(own[field], ["name"]).join("; ")));
  const first = (values: string[], test: (value: string) => unknown = Boolean): string | undefined =>
    values.map(onOneLine).find((value) => value && test(value));
  const isLink = (value: string): boolean => /^https?:\/\/\S+$/i.test(value);

  const canonical = all("link").filter((link) => attribute(link, "rel") === "canonical");
  const titles = all("title").filter(
    ({ parent }) => !parent || !DomUtils.isTag(parent) || /^(head|html|body)$/.test(parent.name),
  );
  const times = all("time").filter((time) => isInArticle(time) || "pubdate" in time.attribs);
  return {
    title: first([...meta("og:title citation_title"), ...stated("headline"), ...titles.map(lineOf)]),
    author: first(
      [...meta("author citation_author dc.creator dcterms.creator article:author"), ...stated("author")],
      (name) => !isLink(name),
    ),
    url: first([...canonical.map((link) => attribute(link, "href")), ...meta("og:url")], isLink),
    date: first(
      [
        ...meta(
          "article:published_time datepublished citation_publication_date dcterms.issued dc.date dcterms.date date pubdate",
        ),
        ...stated("datePublished"),
        ...times.map((time) => attribute(time, "datetime")),
      ],
      readDate,
    ),
  };
}

/** The articles that a block of JSON-LD describes. A broken block describes none. */
function linkedArticles(json: string): JsonObject[] {
  try {
    const items = [JSON.parse(json) as unknown]
      .flat()
      .flatMap((item) => (isObject(item) ? (item["@graph"] ?? item) : []));
    return items.filter(isObject).filter((item) => /Article|Posting|Report/.test(String(item["@type"])));
  } catch {
    return [];
  }
}
