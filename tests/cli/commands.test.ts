import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ATLAS_ENTITIES } from "../support/atlas.js";
import { BIOGRAPHIES, GOOGLE } from "../support/biographies.js";
import { GROCERIES } from "../support/groceries.js";
import { serve } from "../support/process.js";
import { useCommands } from "./use-commands.js";

const { home, file, run, json } = useCommands();

it("imports and trains with no server, and leaves no Postgres behind", async () => {
  const { code, stdout } = await run("import", "shop", file("shop.csv", `${GROCERIES}\nodd,nowhere,odd`));
  expect(code).toBe(0);
  expect(stdout).toMatch(/Line 46: .*"nowhere".*45 created.*Trained version 1.*hit1/s);
  expect(existsSync(join(home, "postgres/data/postmaster.pid"))).toBe(false);
});

describe("with a server running", () => {
  let server;
  beforeAll(async () => (server = await serve({ TAXOGRAFT_HOME: home })));
  afterAll(() => server.stop());

  it("searches, within a branch too", async () => {
    expect((await run("search", "shop", "chedadr")).stdout).toMatch(/cheddar .*food > cheese > cheddar.*1 of 1/s);
    expect((await json("search", "shop", "pe", "--under", "fruit")).totalCount).toBe(2);
    expect(await run("search", "shop", "pe", "--under", "nothing")).toMatchObject({
      code: 1,
      output: expect.stringContaining("nothing"),
    });
  });

  it("suggests, extracts and expands", async () => {
    expect((await run("suggest", "shop", "sardine")).stdout).toMatch(/0\.\d{3} .*food > fish/);
    const { suggestions } = await json("extract", "shop", GOOGLE.name, GOOGLE.description);
    expect(suggestions.map(({ span }) => span.text)).toContain("company");
    expect((await run("extract", "shop", "Acme Garden Hose, 20 m")).stdout).toMatch(/0\.\d{3} .*Garden Hose/);
    expect((await run("extract", "shop", "Topf", "Ein Kochtopf aus Edelstahl mit Deckel.")).stdout).toMatch(
      /Warning: .*not seem to be in English/,
    );
    await run(
      "import",
      "atlas",
      file("names.csv", ["name", ...ATLAS_ENTITIES.map(({ name }) => name)].join("\n")),
      "--kind",
      "entities",
    );
    expect((await run("entities", "atlas", "ohio", "--unfiled")).stdout).toMatch(/│ Ohio .*1 of 1\./s);
    expect(await json("train", "atlas", "--kind", "sets")).toMatchObject({ version: 1, index: { candidates: 26 } });
    expect((await json("expand", "atlas", "Ohio", "Texas", "Iowa", "--limit", "2")).suggestions).toHaveLength(2);
  });

  it("says why an extractor that has seen no rejection has no precision", async () => {
    const people = file("people.jsonl", BIOGRAPHIES.map((person) => JSON.stringify(person)).join("\n"));
    const { stdout } = await run("import", "people", people, "--kind", "entities");
    expect(stdout).toMatch(/recall .*Precision and F1 are unknown: no held-out span was rejected/s);
    expect(stdout).not.toMatch(/│ (precision|f1)/);
  });

  it("evaluates, and stores no model", async () => {
    const { figures, thresholds } = await json("evaluate", "shop");
    expect(figures).toMatchObject({ examples: 8, hit5: 1 });
    expect(figures.wuPalmer).toBeGreaterThanOrEqual(figures.hit1);
    expect(thresholds[0]).toEqual({ threshold: 0, precision: figures.hit1, coverage: 1 });
    expect((await server.api.graph("shop", "models { totalCount }")).models.totalCount).toBe(1);
  });

  it("exports to a file or to standard output", async () => {
    await run("export", "shop", "--format", "paths", "-o", join(home, "out.txt"));
    expect(readFileSync(join(home, "out.txt"), "utf8")).toContain("cod : food > fish > cod\n");
    expect((await run("export", "shop")).stdout).toContain("cod,fish,cod");
  });

  it("leaves no graph behind after a dry run or a refused file", async () => {
    expect(await json("import", "trial", file("shop.csv", GROCERIES), "--dry-run")).toMatchObject({ created: 44 });
    expect(await run("import", "trial", file("bad.csv", "x,y\n1,2"))).toMatchObject({
      code: 1,
      output: expect.stringMatching(/no header row/),
    });
    expect(await server.api.graph("trial")).toBeNull();
  });

  it("previews an import, and moves concepts", async () => {
    const graph = await server.api.createGraph("id,parent,label\nfood,,Food\nveg,food,Vegetables\nfig,veg,Fig");
    const args = ["import", graph, file("moved.csv", "id,parent,label\nfig,food,Figs")];
    const { stdout } = await run(...args, "--dry-run");
    expect(stdout).toMatch(/^Read with format sheet.*Food \(1 child\)\n +Figs\n/s);
    expect(stdout).toContain('1 concept would be moved:\n  "Figs" ("fig"): was under "Vegetables", now under "Food"');
    await run(...args, "--no-train");
    expect(await server.api.edges(graph)).toEqual(["food>fig", "food>veg"]);
  });

  it("takes corrections of how a file is read, and shows the reading of a refused one", async () => {
    const path = file("odd.csv", Buffer.from("Made in May\nAlpha,Beta,Gamma\n1,\xD7\xE0\xE9,x", "latin1"));
    const args = ["import", "trial", path, "--dry-run", "--format", "sheet", "--header-row", "2"];
    expect(await run(...args)).toMatchObject({ code: 1, output: expect.stringMatching(/Alpha.*--columns ignored/s) });
    const { stdout } = await run(...args, "--encoding", "windows-1251", "--columns", "id,label", "--hierarchy", "none");
    expect(stdout).toMatch(/encoding windows-1251, header row 2, hierarchy none.*--columns id,label,ignored.*Чай/s);
  });

  it.each([
    [0, /--dry-run/, "import", "--help"],
    [1, /no graph with the key "none"/, "suggest", "none", "kiwi"],
    [1, /There is no file/, "import", "shop", "missing.csv"],
    [2, /whole number/, "suggest", "shop", "kiwi", "--limit", "x"],
  ])("exits with %i and says %s", async (code, message, ...args) => {
    expect(await run(...args)).toMatchObject({ code, output: expect.stringMatching(message) });
  });
});
