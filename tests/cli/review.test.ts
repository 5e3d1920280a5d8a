import { describe, expect, it } from "vitest";
import { GOOGLE } from "../support/biographies.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { groceryQueue } from "../support/queued.js";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const api = useServer();
const { file, run, runTyping, json } = useCommands(api);

const importTerms = (graph, terms) => ["import", graph, file("terms.txt", terms.join("\n")), "--kind", "terms"];
const conceptCount = async (graph) => (await api.graph(graph)).conceptCount;

describe("a term's three answers", () => {
  const TERMS = ["sardine", "apricot", "Bananas", "carburettor"];

  it("are listed together by suggest, likeliest first", async () => {
    const graph = await api.createGraph(GROCERIES);
    const rowsFor = async (term) => (await run("suggest", graph, term)).stdout.match(/^│ [\d.]+ .*/gm);
    expect((await rowsFor("sardine"))[0]).toContain("under food > fish");
    expect((await rowsFor("carburettor"))[0]).toContain("not ours");
    const rows = await rowsFor("Bananas");
    expect(rows[0]).toContain("already there as food > fruit > banana");
    expect(rows.reduce((total, row) => total + parseFloat(row.slice(2)), 0)).toBeLessThan(1.01);

    const { suggestions, novelty, synonyms } = await json("suggest", graph, "Bananas");
    expect(synonyms[0].concept).toEqual({ key: "banana", label: "banana" });
    expect(suggestions[0]).toMatchObject({ parent: { key: expect.any(String) }, similarSiblings: expect.any(Array) });
    expect(novelty).toBeLessThan(synonyms[0].confidence);
  });

  it("are counted by import", async () => {
    const graph = await api.createGraph(GROCERIES);
    expect((await run(...importTerms(graph, TERMS))).stdout).toMatch(
      /^4 terms read.\n.*2 new, 1 already there, 1 not ours.\nQueued \d+ suggestions/,
    );
  });
});

describe("approving in bulk", () => {
  it("lists, counts and commits a term's three answers", async () => {
    const { graph, queue, parent, synonym, dismissal } = await groceryQueue(api);
    await queue(
      synonym("Bananas", "banana", 0.9),
      parent("Bananas", "fruit", 0.05),
      parent("sardine", "fish", 0.8),
      dismissal("carburettor", 0.7),
      parent("kiwi", "fruit", 0.3),
    );
    const rowsOf = async (...args) =>
      (await run(...args)).stdout
        .match(/(?<=^│ ).*?(?= +│$)/gm)
        .slice(1)
        .map((row) => row.split(/ +│ /));
    expect(await rowsOf("review", graph, "--above", "0.5")).toEqual([
      ["0.900", "Bananas", "already there as food > fruit > banana"],
      ["0.800", "sardine", "under food > fish"],
      ["0.700", "carburettor", "not ours"],
    ]);
    expect(await rowsOf("approve", graph, "--above", "0.5", "--dry-run")).toEqual([
      ["placed under a parent", "1", "0.800"],
      ["already there: added as synonyms", "1", "0.900"],
      ["not ours: set aside", "1", "0.700"],
      ["all", "3", "0.800"],
    ]);

    expect(await json("approve", graph, "--above", "0.5", "--kind", "synonym")).toMatchObject({ approvedCount: 1 });
    expect((await api.concept(graph, "banana", "texts { kind value }")).texts).toContainEqual({
      kind: "HIDDEN_LABEL",
      value: "Bananas",
    });
    expect(await json("approve", graph, "--above", "0.5")).toMatchObject({ approvedCount: 2 });
    expect(await conceptCount(graph)).toBe(45);
  });

  it("takes what the dry run counted, or nothing", async () => {
    const { graph, queue, parent } = await groceryQueue(api);
    await queue(parent("sardine", "fish", 0.8), parent("camembert", "cheese", 0.6));
    const { totalCount, suggestions } = await json("review", graph, "--limit", "1");
    expect([totalCount, suggestions.length]).toEqual([2, 1]);
    const above = ["--above", "0.8"];
    expect(await json("approve", graph, ...above, "--dry-run")).toMatchObject({ count: 1, byKind: [{ count: 1 }] });
    expect(await run("approve", graph, ...above, "--expect", "2")).toMatchObject({
      code: 1,
      output: expect.stringMatching(/^The queue has changed/),
    });
    expect(await conceptCount(graph)).toBe(44);

    const { code, stdout } = await run("approve", graph, ...above, "--expect", "1");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Approved 1 suggestion, as revision 3/)]);
    expect(await conceptCount(graph)).toBe(45);
    expect(await json("approve", graph, ...above)).toMatchObject({ approvedCount: 0, change: null });
  });

  it("keeps to one import, and commits what it can", async () => {
    const graph = await api.createGraph(GROCERIES);
    await run(...importTerms(graph, ["apricot"]));
    const { suggestionJobId } = await json(...importTerms(graph, ["sardine", "camembert"]));
    await api.commit("updateConcept", { conceptId: await api.conceptId(graph, "herring"), addSynonyms: ["sardine"] });
    const { code, stdout } = await run("approve", graph, "--above", "0", "--job", suggestionJobId);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Not approved: .*\nApproved 1 suggestion/)]);
    expect((await json("review", graph)).suggestions.map(({ label }) => label)).toContain("apricot");
  });

  it("measures its promise with a sample, which can be stopped and resumed", async () => {
    const { graph, queueJob, parent } = await groceryQueue(api);
    const job = await queueJob(Array.from({ length: 60 }, (_, index) => parent(`Berry ${index}`, "fruit", 0.9)));
    expect((await run("approve", graph, "--above", "0.8", "--dry-run")).stdout).toContain("the model's own estimate");
    expect(await run("approve", graph)).toMatchObject({ code: 2 });
    expect(await run("approve", graph, "--precision", "0.8")).toMatchObject(refused("No spot check"));

    const begun = await runTyping("y\nwhat?\nn\ns\nq\n", "check", graph, "--job", job);
    expect(begun.output).toMatch(/1\/30 Berry \d+: under food > fruit\?/);
    expect(begun.stdout).toMatch(/spot check of 2 decisions.*28 drawn suggestions/s);
    expect((await json("check", graph, "--job", job, "--list")).suggestions).toHaveLength(28);
    const ended = await runTyping("y\n".repeat(28), "check", graph, "--job", job);
    expect(ended.stdout).toMatch(/spot check of 30 decisions, the precision is at least 0\.[789]/);

    expect((await run("approve", graph, "--precision", "0.99")).stdout).toContain("cannot show a precision of 0.99");
    expect(await json("approve", graph, "--precision", "0.7")).toMatchObject({ approvedCount: 30, checked: 30 });
  });

  it("promises no precision for confidences that are not probabilities", async () => {
    const graph = await api.createGraph();
    await api.commit("createEntity", { graph, ...GOOGLE });
    await api.ended((await api.commit("extractFromEntities", { graph }, "job { id }")).job.id);
    expect((await run("review", graph)).stdout).toMatch(/Google +│ instance of technology company/);
    expect((await run("approve", graph, "--above", "0")).stdout).toMatch(/^Left out: .*--kind\.\nApproved 0 /);
    expect((await run("approve", graph, "--above", "0", "--kind", "concept", "--dry-run")).stdout).toMatch(
      /all +│ \d+ +│ unknown.*The expected precision is unknown/s,
    );
  });
});

it("audits, and lists the moves", async () => {
  const graph = await api.createGraph(`${GROCERIES}\nsmoked salmon,cheese,smoked salmon`);
  await api.train(graph, "PARENT_RANKER", QUICK_TRAINING);
  const { stdout } = await run("audit", graph);
  const [, hint] = /Queued \d+ moves? for review.\nTo see them: taxograft (.*)/.exec(stdout);
  expect((await run(...hint.split(" "))).stdout).toMatch(/smoked salmon +│ move from cheese to food > fish/);
});

it.each([
  [1, /no graph with the key "none"/, "review", "none"],
  [1, /no graph with the key "none"/, "audit", "none"],
  [2, /give '--above/, "approve", "none"],
  [2, /from 0 to 1/, "approve", "none", "--above", "80"],
  [2, /Allowed choices are parent, synonym/, "review", "none", "--kind", "new"],
])("exits with %i and says %s", async (code, message, ...args) => {
  expect(await run(...args)).toMatchObject({ code, output: expect.stringMatching(message) });
});

it("builds a taxonomy from a file of terms, and shows it as a tree", async () => {
  const terms = file("tools.txt", "Hand saws\r\nSaws\r\n\r\nHammers\r\nClaw hammers\r\n");
  const { stdout } = await run("build", "workshop", terms, "--above", "0");
  expect(stdout.replaceAll(/^[01]\.\d\d {2}/gm, "")).toMatch(/^Hammers\n {2}Claw hammers\nSaws\n {2}Hand saws\n/);
  expect(await api.graph("workshop", "conceptCount edgeCount")).toEqual({ conceptCount: 4, edgeCount: 2 });
});

it("moves and renames the terms of a tree before it is approved", async () => {
  await run("build", "shed", file("shed.txt", "Hand saws\nSaws\nHammers\nClaw hammers\n"));
  await run("move-term", "shed", "Saws", "--under-term", "Hammers");
  expect((await run("rename-term", "shed", "Hammers", "Tools")).stdout).toContain("Renamed the proposed term");
  expect((await run("move-term", "shed", "Hammers", "--top")).output).toContain("No new term");
  await run("approve", "shed", "--kind", "parent", "--above", "0");
  const { roots } = await api.graph("shed", "roots { nodes { label childCount } }");
  expect(roots.nodes).toEqual([{ label: "Tools", childCount: 2 }]);
});
