import fc from "fast-check";
import { expect, test } from "vitest";
import { dateOrderOf, readDate } from "../../src/common/dates.js";
import { articleOf } from "../../src/formats/articles.js";

const PROSE = "Tea is a drink that is made by pouring hot water over the cured leaves of a shrub from East Asia.";

test("Markdown loses its markup, and keeps its paragraphs and its front matter", () => {
  const file = [
    "\ufeff---",
    "title: Tea: a history",
    "authors:",
    "  - Lu Yu",
    "  - name: Ada King",
    "date: 2024-03-05T10:00:00Z",
    "url: /tea/",
    'canonical_url: "https://example.org/tea"',
    "---",
    "# Tea: a history",
    "",
    "It is *green* or [black](https://example.org),",
    "and 1 < 2 &amp; `3`. ![A pot](pot.png) {{< figure src=a >}}",
    "",
    "## Kinds",
    "- Sencha",
    "- Assam",
    "<script>alert(1)</script>",
  ];
  expect(articleOf("tea.MD", file.join("\r\n"))).toEqual({
    title: "Tea: a history",
    author: "Lu Yu; Ada King",
    date: "2024-03-05T10:00:00Z",
    url: "https://example.org/tea",
    text: "It is green or black, and 1 < 2 & 3.\n\nKinds\n\nSencha\nAssam",
  });
});

test.each([
  ["a.md", "Tea\n===\n\nHot.", { title: "Tea", text: "Hot." }],
  ["a.md", "Hot.\n\n## Kinds\n\nGreen.", { text: "Hot.\n\nKinds\n\nGreen." }],
  ["a.md", "# Tea", { title: "Tea", text: "Tea" }],
  ["a.md", "---\n\nHot.\n\n---\n\nCold.", { text: "Hot.\n\nCold." }],
  ["a.md", '+++\ntitle = "Tea"\nauthors = ["A", "B"]\n+++\nHot.', { title: "Tea", author: "A; B", text: "Hot." }],
  ["a.txt", "Tea\n\nIt is *hot*.\n\nOr cold.\n", { title: "Tea", text: "It is *hot*.\n\nOr cold." }],
  ["a.txt", "Tea is hot.\n\nOr cold.", { text: "Tea is hot.\n\nOr cold." }],
  ["a.html", "<title>茶 - 百科</title><h1>茶</h1><p>茶是饮料。</p>", { title: "茶", text: "茶是饮料。" }],
  ["a.html", "<title>Tea | Times</title><h1>Times</h1><h2>Tea</h2><p>Hot.", { title: "Tea", text: "Times\n\nHot." }],
  ["a.html", "<script>run()</script>", { text: "" }],
])("reads %s: %j", (name, content, article) => {
  expect(articleOf(name, content)).toEqual(article);
});

test("a page gives its article, without what surrounds it", () => {
  const page = `<!doctype html><html><head><title>Tea &amp; time | The Daily Leaf</title>
    <meta name="Author" content="Lu Yu"><link rel="canonical" href="https://example.org/tea">
    <script type="application/ld+json">{"@graph": [{"@type": "NewsArticle", "datePublished": "2024-03-05"}]}</script>
    <style>p { color: red }</style></head><body class="has-sidebar">
    <header><h1>The Daily Leaf</h1></header><nav><a href="/">Home</a></nav><div class="cookie-banner">We use cookies.</div>
    <article><header><h1>Tea &amp; time</h1></header><p>${PROSE}</p><p hidden>Unseen.</p>
      <section id="social-history"><h2>Social history<a href="#social-history">¶</a></h2><p>It&nbsp;came <a href="/ship">by ship</a>.</p></section>
      <div class="share-buttons">Share this</div><footer>Filed under drinks</footer></article>
    <div id="comments"><article>${"I agree. ".repeat(50)}</article></div><footer>© Leaf</footer></body></html>`;
  expect(articleOf("upload", page)).toEqual({
    title: "Tea & time",
    author: "Lu Yu",
    url: "https://example.org/tea",
    date: "2024-03-05",
    text: `${PROSE}\n\nSocial history\n\nIt came by ship.`,
  });
});

test("a page with no landmarks loses its lists of links, but not a wrapper with a misleading name", () => {
  const links = ["Home", "News", "Shop"].map((name) => `<li><a href="/${name}">${name}</a>`).join("");
  const page = `<ul>${links}</ul><div class="with-sidebar"><h1>Tea</h1><p>${PROSE}</div><div id="footer">© Leaf</div>`;
  expect(articleOf("a.htm", page)).toEqual({ title: "Tea", text: PROSE });
});

test("HTML that is nested without end is refused", () => {
  expect(() => articleOf("a.html", `${"<div>".repeat(5000)}Tea`)).toThrow(/nested deeper/);
});

test.each([
  ["2024-03-05T23:30:00-08:00", "2024-03-05"],
  ["2024/3/5", "2024-03-05"],
  ["5.3.2024 14:00", "2024-03-05"],
  ["Tue, 05 Mar 2024 10:00:00 GMT", "2024-03-05"],
  ["March 5th, 2024", "2024-03-05"],
  ["5. März 2024", "2024-03-05"],
  ["2024年3月5日", "2024-03-05"],
  ["3/25/2024", "2024-03-25"],
  ["May 2024", "2024-05"],
  ["45376", "2024-03-25"],
  ["1815", "1815"],
  ["3/5/2024", undefined],
  ["2023-02-29", undefined],
  ["Spring 2024", undefined],
])("the date %s is %s", (text, date) => {
  expect(readDate(text)).toBe(date);
});

test("a column shows whether its days come first", () => {
  expect(dateOrderOf(["3/5/2024", "25/5/2024"])).toBe("day first");
  expect(dateOrderOf(["3/5/2024", "25/5/2024", "5/25/2024"])).toBeUndefined();
});

test("a day is stored alike however it is written", () => {
  const days = fc.date({ min: new Date("1500-01-01"), max: new Date("2999-01-01"), noInvalidDate: true });
  const styles = fc.constantFrom("long", "medium");
  const property = fc.property(
    days,
    fc.constantFrom("en", "en-GB", "de", "fr", "es", "zh"),
    styles,
    (day, language, dateStyle) => {
      const written = day.toLocaleDateString(language, { dateStyle, timeZone: "UTC" });
      expect(readDate(written), written).toBe(day.toISOString().slice(0, 10));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
