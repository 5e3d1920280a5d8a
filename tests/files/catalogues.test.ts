import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { textOfHtml } from "../../src/common/html.js";
import { SEEDED } from "../support/arbitraries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const PATHS = [
  "Kitchen > Mugs",
  "Kitchen > Pots, Pans & Lids",
  "Kitchen > Accessories",
  "Garden > Reels",
  "Garden > Accessories",
  "Garden > Indoor/Outdoor",
  "Sale",
];
const newShop = () => api.createGraph(PATHS.join("\n"));

async function load(graph, file, options) {
  const { report, error } = await api.import(graph, file, { kind: "entities", ...options });
  return { ...report, error, said: report?.warnings.map(({ message }) => message).join("\n") };
}

/** Each as "key|name|description|concepts". */
async function entitiesOf(graph) {
  const selection = "key name description concepts { nodes { label } }";
  const { entities } = await api.graph(graph, `entities(first: 100) { nodes { ${selection} } }`);
  return entities.nodes
    .map(({ key, name, description, concepts }) =>
      [key, name, description, concepts.nodes.map(({ label }) => label).sort()].join("|"),
    )
    .sort();
}

const MUG = "M1|Tall mug|Holds a lot.|Mugs";
const REEL = "R1|Hose reel|Long & green.|Reels";

it.each([
  [
    "Google Merchant's RSS",
    `<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
     <item><g:id>M1</g:id><title>Tall mug</title><description><![CDATA[<p>Holds a lot.</p>]]></description>
       <g:shipping><g:price>4 EUR</g:price></g:shipping><g:product_type>Kitchen &gt; Mugs</g:product_type></item>
     <item><g:id>R1</g:id><g:title>Hose&nbsp;reel</g:title><description>Long &amp; green.</description>
       <g:product_type>Garden &gt; Reels</g:product_type></item></channel></rss>`,
  ],
  [
    "Atom",
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>Shop</title><author><name>Ann</name></author>
     <entry><id>M1</id><title type="text">Tall mug</title><summary><div><p>Holds a <b>lot</b>.</p></div></summary><category term="Mugs"/></entry>
     <entry><id>R1</id><title>Hose reel</title><summary>Long &amp; green.</summary><category term="Reels"/></entry></feed>`,
  ],
  [
    "any repeated element",
    `<kauppa><tiedot><pvm>2026-01-01</pvm></tiedot><tuotteet>
     <tuote koodi="M1"><nimi>Tall mug</nimi><kuvaus>Holds a lot.</kuvaus><ryhmat><ryhma>Mugs</ryhma></ryhmat></tuote>
     <tuote koodi="R1"><nimi>Hose reel</nimi><kuvaus>Long &amp; green.</kuvaus><ryhmat><ryhma>Reels</ryhma></ryhmat></tuote>
     </tuotteet></kauppa>`,
  ],
  [
    "an array with nested categories",
    JSON.stringify([
      { sku: "M1", name: "Tall mug", description: "<p>Holds a lot.</p>", categories: [{ id: 9, name: "Mugs" }] },
      { sku: "R1", name: "Hose reel", description: "Long &amp; green.", categories: [{ id: 4, name: "Reels" }] },
    ]),
  ],
  [
    "a wrapper that has a name of its own",
    JSON.stringify({
      name: "Shop",
      catalog: [
        { sku: "M1", name: "Tall mug", description: "<p>Holds a lot.</p>\\n", category: "Mugs" },
        { sku: "R1", name: "Hose reel", description: "Long & green.", category: "Reels" },
      ],
    }),
  ],
  [
    "Amazon's three header rows",
    `TemplateType=fptcustom,Version=2020
Seller SKU,Product Name,Product Description,Item Type Keyword
item_sku,item_name,product_description,item_type
M1,Tall mug,Holds a lot.,mugs
R1,Hose reel,Long & green.,reels`,
  ],
  [
    "Akeneo's headers",
    "sku;family;categories;name-en_US;description-en_US-ecommerce\nM1;cups;Mugs;Tall mug;Holds a lot.\nR1;tools;Reels;Hose reel;Long & green.",
  ],
  [
    "Magento's store views, with the default last",
    `sku,store_view_code,product_type,categories,name,description
M1,de,simple,,Hoher Becher,Fasst viel.
M1,,simple,"Default Category/Kitchen/Mugs",Tall mug,Holds a lot.
R1,,simple,Default Category/Garden/Reels,Hose reel,Long & green.`,
  ],
  [
    "a shop's own root, and its own number before a row's id",
    "ID,Référence,Nom,Description,x\n7,M1,Tall mug,Holds a lot.,All / Kitchen / Mugs\n8,R1,Hose reel,Long & green.,All / Garden / Reels",
  ],
  [
    "a coarse and a fine column, under a title",
    "Products\n\nid,title,description,category,x\nM1,Tall mug,Holds a lot.,Kitchen,Mugs\nR1,Hose reel,Long & green.,Reels,",
  ],
])("reads %s", async (_, file) => {
  const graph = await newShop();
  expect((await load(graph, file)).error).toBeNull();
  expect(await entitiesOf(graph)).toEqual([MUG, REEL]);
});

it("reads levels together, escaped slashes, and commas that are part of a label", async () => {
  const graph = await newShop();
  await load(graph, "name,a,b\nPeg,Garden,Accessories\nLid,Kitchen,Accessories");
  await load(graph, 'name,category\nMat,Garden/Indoor\\/Outdoor\nWok,"Sale, Kitchen > Pots, Pans &amp; Lids, Misc"');
  expect(await entitiesOf(graph)).toEqual([
    "|Lid||Accessories",
    "|Mat||Indoor/Outdoor",
    "|Peg||Accessories",
    "|Wok||Pots, Pans & Lids,Sale",
  ]);
});

it("refuses categories of which none links, and says what it tried", async () => {
  const graph = await newShop();
  const file = "sku,name,category\nA1,Kite,Toys > Kites";
  expect((await load(graph, file)).error).toMatch(/"category" \(such as "Toys > Kites"\).*conceptColumn=/);
  expect(await entitiesOf(graph)).toEqual([]);
  expect((await load(graph, file, { conceptColumn: "" })).created).toBe(1);
  expect((await load(await api.createGraph(), file)).created).toBe(1);
  expect((await load(graph, "Tall mug,Mugs\nHose reel,Reels")).error).toContain("headerRow=0");
  expect((await load(graph, "Tall mug,Mugs\nHose reel,Reels", { headerRow: 0 })).created).toBe(2);
});

it("reports the columns that it chose, and names a close second", async () => {
  const file = "a,b,c,d\nM1,Tall mug,Hoher Becher,Mugs\nR1,Hose reel,Lange Rolle,Reels";
  const graph = await newShop();
  const { said } = await load(graph, file, { dryRun: true });
  const selection = "... on ImportJob { report { reading { columns { role } } } }";
  const { jobs } = await api.graph(graph, `jobs { nodes { ${selection} } }`);
  const { reading } = jobs.nodes.find(({ report }) => report.reading.columns).report;
  expect(reading.columns.map(({ role }) => role)).toEqual(["key", "name", "ignored", "concepts"]);
  expect(said).toContain('The names are read from "b", but could be in "c"');
});

it("keeps to the column that the keys came from, and renames nothing after a brand", async () => {
  const graph = await newShop();
  await load(graph, "ID,SKU,Name\n11,M1,Tall mug\n12,R1,Hose reel");
  await load(graph, "ID,SKU,Name\n11,M1,Tall mug\n12,R1,Hose reel\n13,,Peg");
  await load(graph, "SKU,Brand,Category\nM1,Acme Ltd,Mugs\nR1,Green Co,Reels");
  expect(await entitiesOf(graph)).toEqual(["M1|Tall mug||Mugs", "R1|Hose reel||Reels", "|Peg||"]);
});

it("keeps its keys despite a row of totals", async () => {
  const graph = await newShop();
  await load(graph, "a,b,c\nM1,Tall mug,1.50\nR1,Hose reel,2.00\nP1,Oak peg,0.50\nTotal,,4.00");
  expect(await entitiesOf(graph)).toEqual(["M1|Tall mug||", "P1|Oak peg||", "R1|Hose reel||"]);
});

it("leaves out a row of totals that has a name, and finds a label by its slug", async () => {
  const graph = await api.createGraph("Shop > Tall Mugs\nShop > Reels");
  await load(graph, "sku,name,category,stock\nA1,Mug,tall_mugs,2\nA2,Cup,tall-mugs,3\nA3,Reel,reels,4\n,Yhteensä,,9");
  expect(await entitiesOf(graph)).toEqual(["A1|Mug||Tall Mugs", "A2|Cup||Tall Mugs", "A3|Reel||Reels"]);
});

it("takes no count for a category or a key", async () => {
  const graph = await api.createGraph("id,label\n1,Mugs\n2,Reels\n3,Pegs\n4,Lids");
  await load(graph, "name,stock\nTall mug,3\nHose reel,1\nOak peg,2");
  expect(await entitiesOf(graph)).toEqual(["|Hose reel||", "|Oak peg||", "|Tall mug||"]);
});

it("finds the products whose keys a spreadsheet has damaged", async () => {
  const graph = await newShop();
  await load(graph, "EAN,Name\n4001234567895,Tall mug\n4001234567901,Cup\n00123,Peg");
  const damaged = 'EAN,Name,Description\n"4,00123E+12",Tall mug,Blue\n"4,00123E+12",Cup,Red\n123,Peg,Oak';
  expect((await load(graph, damaged)).said).toContain("Excel has damaged 3 keys");
  expect(await entitiesOf(graph)).toEqual(["00123|Peg|Oak|", "4001234567895|Tall mug|Blue|", "4001234567901|Cup|Red|"]);
});

it.each([
  ["\n\n", "The file is empty"],
  ["<rss><channel><title>Shop</title></channel></rss>", "no products"],
  ["name\nMug, large\nCup, small", "Line 2: The row has 2 cells"],
  ['{\n  "products": [\n    {"name": "Mug"},\n', "not valid JSON"],
])("refuses %s", async (file, cause) => {
  expect((await load(await newShop(), file)).error).toContain(cause);
});

it("cuts a description that is too long", async () => {
  const { created, said } = await load(await newShop(), `name,description\nMug,a${"😀".repeat(10_000)}`);
  expect([created, said]).toEqual([1, "The description has 20001 characters, and is cut to 20000."]);
});

it.each([
  ["<style>p{top:0}</style><h2>Mug</h2><script>go()</script><a href='/x'>Tall</a> &amp; blue", "Mug\nTall & blue"],
  ["<table><tr><td>Size</td><td>L</td></tr></table>", "Size\nL"],
  ...["a<b and c>d", "For loads < 5 kg,\n  or > 2 m", "List<String> & R&D;"].map((text) => [text, text]),
])("gives the text of %s", (html, text) => {
  expect(textOfHtml(html)).toBe(text);
});

it("reads a catalogue with meaningless headers and shuffled columns rightly, or refuses it", async () => {
  const pick = (words) => fc.constantFrom(...words.split(" "));
  const product = fc.record({
    name: fc.tuple(pick("Tall Blue Oak Steel Tiny Old"), pick("cup peg hose lid tray wok")).map((w) => w.join(" ")),
    path: fc.constantFrom(...PATHS),
    brand: fc.constantFrom("Acme", "Green Co"),
    cents: fc.integer({ min: 100, max: 9999 }),
    stock: fc.nat(20),
    variants: fc.nat(2),
  });
  const catalogue = fc.record({
    products: fc.uniqueArray(product, { selector: ({ name }) => name, minLength: 4, maxLength: 12 }),
    order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7], { minLength: 8 }),
    headers: fc.uniqueArray(fc.stringMatching(/^[qxzж]{2,4}$/), { minLength: 8, maxLength: 8 }),
    delimiter: fc.constantFrom(",", ";", "\t"),
    isHtml: fc.boolean(),
  });
  const catalogues = fc.sample(catalogue, { ...SEEDED, numRuns: 20 });
  let refused = 0;
  for (const { products, order, headers, delimiter, isHtml } of catalogues) {
    const textOf = ({ name }) => `The ${name.toLowerCase()} lasts for many years.`;
    const rows = products.flatMap((product, index) => {
      const { name, path, brand, cents, stock, variants } = product;
      const text = isHtml ? `<p>${textOf(product)}</p>` : textOf(product);
      const rest = [(cents / 100).toFixed(2), stock, `https://shop.example/${index}`];
      const variant = [`P-${index}`, "", "", "", "", ...rest];
      return [[`P-${index}`, name, text, path, brand, ...rest], ...Array(variants).fill(variant)];
    });
    const file = stringify([headers, ...rows.map((row) => order.map((place) => row[place]))], { delimiter });
    const graph = await newShop();
    const { error } = await load(graph, file);
    if (error) refused++;
    const wanted = products.map((p, index) => [`P-${index}`, p.name, textOf(p), p.path.split(" > ").at(-1)].join("|"));
    expect(await entitiesOf(graph), file).toEqual(error ? [] : wanted.sort());
  }
  expect(refused).toBeLessThan(catalogues.length / 5);
});

it("names the concept that only accents keep a category from, and no other", async () => {
  const graph = await api.createGraph("Épicerie > Pâtes\nÉpicerie > Thés");
  const feed = (...categories) =>
    ["sku,name,category", ...categories.map((text, at) => `A${at},Pot,${text}`)].join("\n");
  const nearMiss = /The graph has "Pâtes", but the accents of "[^"]*Pâtés" make another word/;
  expect((await load(graph, feed("Cafés", "Épicerie > Pâtés"))).error).toMatch(nearMiss);
  expect((await load(graph, feed("Cafés"))).error).not.toMatch(/accents/);
  expect((await load(graph, feed("Thés", "Pâtés"))).said).toMatch(nearMiss);
});

it("tells two categories of one name apart by the numbers beside them", async () => {
  const graph = await api.createGraph(
    "id,parent,label\n1,,Kitchen\n2,1,Mugs\n3,1,Accessories\n4,,Garden\n5,4,Reels\n6,4,Accessories",
  );
  await load(graph, "Nr;Artikel;WG;Gruppe\nA1;Tall mug;2;Mugs\nA2;Hose reel;5;Reels\nA3;Hose clip;6;Accessories");
  const { concept } = await api.graph(graph, 'concept(key: "6") { entities { nodes { name } } }');
  expect(concept.entities.nodes).toEqual([{ name: "Hose clip" }]);
});

it("files a variant where its product is, and no product where a related one is", async () => {
  const graph = await newShop();
  const rows = [
    "SKU,Name,Categories,Upsells,Parent",
    "M1,Tall mug,Mugs,R1,",
    "M1-B,Tall mug in blue,,,M1",
    "R1,Hose reel,Reels,M1,",
    "X1,Gift card,,M1,",
  ];
  await load(graph, rows.join("\n"));
  expect(await entitiesOf(graph)).toEqual([
    "M1-B|Tall mug in blue||Mugs",
    "M1|Tall mug||Mugs",
    "R1|Hose reel||Reels",
    "X1|Gift card||",
  ]);
});
