import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { GOOGLE } from "../support/biographies.js";
import { GROCERIES, QUICK_TRAINING } from "../support/groceries.js";
import { serve } from "../support/process.js";
import { useCommands } from "./use-commands.js";

const { home, file, run, json } = useCommands();
let server, api;
beforeAll(async () => ({ api } = server = await serve({ TAXOGRAFT_HOME: home })));
afterAll(() => server.stop());

const importTerms = (graph, terms) => ["import", graph, file("terms.txt", terms.join("\n")), "--kind", "terms"];
const conceptCount = async (graph) => (await api.graph(graph)).conceptCount;

describe("approving in bulk", () => {
  it("takes what the dry run counted, or nothing", async () => {
    const graph = await api.createGraph(GROCERIES);
    await run(...importTerms(graph, ["sardine", "camembert"]));
    const { totalCount, suggestions } = await json("review", graph, "--limit", "1");
    expect([totalCount, suggestions.length]).toEqual([2, 1]);
    const above = ["--above", String(suggestions[0].confidence)];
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
    await api.commit("deleteConcept", { conceptId: await api.conceptId(graph, "fish"), children: "DELETE" });
    const { code, stdout } = await run("approve", graph, "--above", "0", "--job", suggestionJobId);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/Not approved: .*\nApproved 1 suggestion/)]);
    expect((await json("review", graph)).suggestions.map(({ label }) => label)).toContain("apricot");
  });

  it("promises no precision for confidences that are not probabilities", async () => {
    const graph = await api.createGraph();
    await api.commit("createEntity", { graph, ...GOOGLE });
    await api.ended((await api.commit("extractFromEntities", { graph }, "job { id }")).job.id);
    expect((await run("review", graph)).stdout).toMatch(/Google +│ instance of technology company/);
    expect((await run("approve", graph, "--above", "0", "--dry-run")).stdout).toMatch(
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
  [2, /required option '--above/, "approve", "none"],
  [2, /from 0 to 1/, "approve", "none", "--above", "80"],
  [2, /Allowed choices are parent, synonym/, "review", "none", "--kind", "new"],
])("exits with %i and says %s", async (code, message, ...args) => {
  expect(await run(...args)).toMatchObject({ code, output: expect.stringMatching(message) });
});
