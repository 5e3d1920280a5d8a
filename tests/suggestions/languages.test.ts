import { describe, expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { ENGLISH, GERMAN } from "../support/word-lists.js";

const api = useServer();

const sheet = (labels, header = "label") =>
  [`id,${header}`, ...labels.map((label, index) => `c${index},${label}`)].join("\n");
const languageOf = async (graph) => (await api.graph(graph, "language")).language;
const unstated = () => api.createGraph(undefined, null);

describe("a list", () => {
  async function place(graph, labels) {
    const { job } = await api.commit("placeTerms", { graph, terms: labels.map((label) => ({ label })) }, "job { id }");
    succeeded(await api.ended(job.id));
    return (await api.job(job.id, "... on SuggestionJob { warnings }")).warnings;
  }

  it("in another language gets a warning, no sure dismissal and no promise", async () => {
    const graph = await api.createGraph(GROCERIES);
    expect(await place(graph, GERMAN)).toEqual([expect.stringMatching(/in German, and the graph is in English/)]);
    const found = await api.graph(
      graph,
      `sure: reviewQueue(filter: { kind: DISMISSAL, minConfidence: 0.5 }) { totalCount }
      approvalPreview(filter: { minConfidence: 0 }) { count leftOut { scores } }`,
    );
    expect(found).toEqual({
      sure: { totalCount: 0 },
      approvalPreview: { count: 0, leftOut: { scores: GERMAN.length } },
    });
  });

  it("gets none in the graph's language, or in that of its labels", async () => {
    expect(await place(await api.createGraph(GROCERIES), ENGLISH)).toEqual([]);
    expect(await place(await api.createGraph(sheet(GERMAN)), GERMAN)).toEqual([]);
  });
});

describe("a graph whose language nobody stated", () => {
  it("takes that of its first taxonomy, says so, and gives it up with an undo", async () => {
    const graph = await unstated();
    const { report } = succeeded(await api.import(graph, sheet(GERMAN), { dryRun: "true", strict: "true" }));
    expect(report.warnings).toMatchObject([{ message: expect.stringMatching(/in German.*becomes de/) }]);
    expect(await languageOf(graph)).toBe("en");
    succeeded(await api.import(graph, sheet(GERMAN)));
    expect(await languageOf(graph)).toBe("de");
    const { changes } = await api.graph(graph, "changes { nodes { id } }");
    await api.commit("undoChange", { changeId: changes.nodes[0].id });
    expect(await api.graph(graph, "language conceptCount")).toEqual({ language: "en", conceptCount: 0 });
  });

  const text = "Die Stadt liegt am Rhein und ist für ihren Dom und den Karneval auf der ganzen Welt bekannt.";
  it.each([
    ["sv", sheet(["Kök", "Hem"], "label@sv"), {}],
    ["de", `name,description\nKöln,${text}`, { kind: "entities" }],
    ["de", JSON.stringify({ title: "Köln", text }), { kind: "documents", filename: "file.jsonl" }],
    ["de", GERMAN.join("\n"), { kind: "terms", filename: "file.txt", nest: "true", dryRun: "true" }],
  ])("finds %s in any kind of file (%#)", async (language, body, options) => {
    const { report } = succeeded(await api.import(await unstated(), body, options));
    expect(report.warnings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(`becomes ${language}`) }),
    );
  });

  it("keeps its language once it has concepts", async () => {
    const graph = await api.createGraph(sheet(ENGLISH), null);
    succeeded(await api.import(graph, sheet(GERMAN)));
    const { report } = succeeded(await api.import(graph, sheet(GERMAN), { language: "de" }));
    expect(report.warnings).toMatchObject([{ message: expect.stringMatching(/keeps its language, en/) }]);
    expect(await languageOf(graph)).toBe("en");
  });

  it("takes a stated language over the file's", async () => {
    const [created, changed, optioned] = [await api.createGraph(undefined, "en"), await unstated(), await unstated()];
    await api.commit("changeGraphLanguage", { graph: changed, language: "en" });
    for (const graph of [created, changed]) succeeded(await api.import(graph, sheet(GERMAN)));
    succeeded(await api.import(optioned, sheet(GERMAN), { language: "de-CH" }));
    expect(await Promise.all([created, changed, optioned].map(languageOf))).toEqual(["en", "en", "de-CH"]);
    await api.upload(optioned, sheet(GERMAN), { language: "German" }).expect(400);
  });
});
