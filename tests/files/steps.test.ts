// Each folder of tests/cases/steps has a case.json, which lists files to import in order and what must then be found.
import { readdirSync, readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { readCase } from "../support/cases.js";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const STEPS = new URL("../cases/steps/", import.meta.url);
const api = useServer();

const bytesOf = (name, file) => readFileSync(new URL(`${name}/${file}`, STEPS));
const nodesOf = async (graph, field, selection, filter = "") =>
  (await api.graph(graph, `${field}(first: 100 ${filter}) { nodes { ${selection} } }`))[field].nodes;
const sorted = (nodes, field) => nodes.map((node) => node[field]).sort();

const FINDINGS = {
  /** Rows of a name and the labels of its concepts. */
  async entities(graph, wanted) {
    const entities = await nodesOf(graph, "entities", "name concepts { nodes { label } }");
    expect(entities.map(({ name, concepts }) => [name, sorted(concepts.nodes, "label")]).sort()).toEqual(
      wanted.toSorted(),
    );
  },
  keys: async (graph, wanted) => expect(sorted(await nodesOf(graph, "concepts", "key"), "key")).toEqual(wanted),
  slugs: async (graph, wanted) => expect(sorted(await nodesOf(graph, "concepts", "slug"), "slug")).toEqual(wanted),
  /** Rows of a text and the label that it finds first. */
  async search(graph, wanted) {
    for (const [text, label] of wanted) {
      const { search } = await api.graph(graph, `search(text: ${JSON.stringify(text)}) { nodes { label } }`);
      expect(search.nodes[0]?.label, text).toBe(label);
    }
  },
  async terms(graph, wanted) {
    const labels = ["Parent", "Synonym", "Dismissal"].map((kind) => `... on ${kind}Suggestion { label }`).join(" ");
    expect(sorted(await nodesOf(graph, "reviewQueue", labels, "filter: { bestOnly: true }"), "label")).toEqual(wanted);
  },
  /** Patterns by format. More parameters may follow the format's name. */
  async exports(graph, wanted) {
    for (const [format, patterns] of Object.entries(wanted)) {
      const { body } = await api.http.get(`/graphs/${graph}/export?format=${format}`).responseType("blob").expect(200);
      for (const pattern of patterns) expect(body.toString()).toMatch(new RegExp(pattern, "m"));
    }
  },
  /** The key that each row of items.csv is given. */
  async classified(graph, wanted, name) {
    const { text } = await api.http
      .post(`/graphs/${graph}/classifications?filename=items.csv`)
      .type("application/octet-stream")
      .send(bytesOf(name, "items.csv"))
      .expect(200);
    expect(parse(text, { from: 2 }).map((row) => row.at(-2))).toEqual(wanted);
  },
};

it.each(readdirSync(STEPS))("%s", async (name) => {
  const { language, imports, expect: findings, orSays } = readCase(`steps/${name}`, "case.json");
  const graph = await api.createGraph(undefined, language);
  for (const { file, kind = "taxonomy", release, options } of imports) {
    const job = await api.import(graph, bytesOf(name, file), { kind, filename: file, ...options });
    // A case may accept a warning or a refusal that names the cause, in place of its findings.
    const said = [job.error?.replaceAll(file, "") ?? "", ...(job.report?.warnings ?? []).map(({ message }) => message)];
    if (orSays && said.some((message) => new RegExp(orSays, "i").test(message))) return;
    succeeded(job);
    if (release) await api.commit("createRelease", { graph, name: release });
  }
  for (const { id } of await nodesOf(graph, "jobs", "id")) succeeded(await api.ended(id));
  for (const [finding, wanted] of Object.entries(findings)) await FINDINGS[finding](graph, wanted, name);
});
