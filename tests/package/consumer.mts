// A user's program. The test compiles it against the installed package.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { expandSet, extractConcepts, openTaxograft, suggestParents, type TaxonomyConcept } from "taxograft";

const [graph, secret] = process.argv.slice(2);
const taxograft = await openTaxograft({ worker: false });
const server = express().use("/taxonomy", taxograft.router).listen(0, "127.0.0.1");
await once(server, "listening");
const query = encodeURIComponent(`{ graph(key: "${graph}") { conceptCount } }`);
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/taxonomy/graphql?query=${query}`;
const answer = await (await fetch(url, { headers: { authorization: `Bearer ${secret}` } })).json();
const statusWithoutKey = (await fetch(url)).status;
server.close();
await taxograft.close();

const taxonomy: TaxonomyConcept[] = [
  { key: "fruit", label: "Fruit" },
  { key: "apple", label: "Apple", parentKeys: ["fruit"] },
  { key: "fish", label: "Fish" },
  { key: "cod", label: "Cod", parentKeys: ["fish"] },
];
const parents = await suggestParents({ taxonomy, label: "Sardine" });
const concepts = await extractConcepts({ name: "Oslo", description: "Oslo is a city in Norway." });
const members = await expandSet({
  seeds: ["Oslo", "Rome"],
  candidates: ["Paris", "cheese", "Lisbon", "violin"],
  limit: 2,
});

// @ts-expect-error The types are real ones, so a taxonomy cannot be left out.
const _refused = () => suggestParents({ label: "Sardine" });

const found = { parent: parents[0].key, concept: concepts[0].text, members: members.map(({ name }) => name).sort() };
console.log(JSON.stringify({ answer, statusWithoutKey, ...found }));
