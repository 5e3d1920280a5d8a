import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";
import { refused, useCommands } from "./use-commands.js";

const TEAS = "id,parent,label\ntea,,Tea\ngreen,tea,Green tea\nblack,tea,Black tea\nred,tea,Red tea\nherbs,,Herbs";

/** A graph whose published release v1 is `TEAS`, and whose draft has a renaming, a merge and a new concept. */
async function editedSinceRelease(api) {
  const graph = await api.createGraph(TEAS);
  await api.commit("createRelease", { graph, name: "v1", publish: true });
  const idOf = (key) => api.conceptId(graph, key);
  await api.commit("updateConcept", { conceptId: await idOf("green"), label: "Sencha" });
  await api.commit("mergeConcept", { conceptId: await idOf("red"), intoId: await idOf("black") });
  await api.import(graph, "id,parent,label\nmint,herbs,Mint");
  return graph;
}

describe("on an open server", () => {
  const api = useServer();
  const { home, run, json } = useCommands(api);

  it("makes, publishes and lists releases, and goes back to an earlier one", async () => {
    const graph = await api.createGraph(TEAS);
    expect((await run("releases", "list", graph)).stdout).toBe("There is no release yet.\n");
    expect(await json("releases", "create", graph, "v1", "--notes", "The first", "--publish")).toMatchObject({
      release: { name: "v1", notes: "The first", isPublished: true },
      change: { revision: 2 },
    });
    await run("releases", "create", graph, "v2", "--publish");
    await run("releases", "create", graph, "v3");
    expect((await run("releases", "publish", graph, "v1")).stdout).toBe('Published the release "v1", in revision 5.\n');
    expect((await run("releases", "publish", graph, "v1")).stdout).toBe("Nothing changed.\n");
    expect((await run("releases", "list", graph)).stdout).toMatch(
      /v3 +│ never published.*v2 +│ published before.*v1 +│ published +│.*The first/s,
    );
    expect(await run("releases", "create", graph, "v2")).toMatchObject(refused("none is used twice"));
    expect(await run("releases", "publish", graph, "v9")).toMatchObject(refused('no release "v9"'));
    expect((await run("releases", "withdraw", graph, "v1")).stdout).toContain('which leaves "v2" published');
    expect((await run("releases", "list", graph)).stdout).toMatch(/v2 +│ published +│.*v1 +│ withdrawn/s);
    expect(await run("releases", "list", "none")).toMatchObject(refused('no graph with the key "none"'));
  });

  it("lists a diff page by page, and saves it as a sheet", async () => {
    const graph = await editedSinceRelease(api);
    const first = (await run("diff", graph, "published", "--limit", "2")).stdout;
    expect(first).toMatch(/added +│ mint .*│ Herbs .*merged +│ red .*│ black .*Showing 2 of 4/s);
    const rest = await json("diff", graph, "v1", "--after", /--after (\S+)/.exec(first)[1]);
    expect(rest.entries.nodes.map(({ kind }) => kind)).toEqual(["RENAMED", "TEXTS_CHANGED"]);

    await api.commit("createRelease", { graph, name: "v2" });
    await api.import(graph, "id,label\nlater,Later");
    expect((await run("diff", graph, "v2", "v1", "--kind", "renamed")).stdout).toMatch(/Sencha +│ Green tea.*1 of 1 /s);
    expect((await run("diff", graph, "v2", "v2")).stdout).toBe("Nothing differs.\n");

    const path = join(home, "changes.csv");
    await run("diff", graph, "v1", "v2", "-o", path);
    const sheet = readFileSync(path, "utf8");
    expect(sheet).toContain("merged,red,black,");
    expect(sheet).not.toContain("Later");
    expect((await run("export", graph, "--from", "v1", "--release", "v2")).stdout).toBe(sheet);
    expect((await run("diff", graph, "v1", "-o", path, "--kind", "moved")).code).toBe(2);
  });

  it("exports and searches a release", async () => {
    const graph = await editedSinceRelease(api);
    const released = (await run("export", graph, "--release", "v1")).stdout;
    expect(released).toContain("green,tea,Green tea");
    expect((await run("export", graph, "--revision", "1")).stdout).toBe(released);
    expect(await run("export", graph, "--revision", "99")).toMatchObject(refused("no revision 99"));
    expect((await run("export", graph, "--revision", "1", "--release", "v1")).code).toBe(2);

    expect((await json("search", graph, "sencha")).totalCount).toBe(1);
    expect((await json("search", graph, "sencha", "--release", "v1")).totalCount).toBe(0);
    expect((await run("search", graph, "green", "--release", "published", "--under", "tea")).stdout).toContain(
      "Tea > Green tea",
    );
  });

  it("reports faults, fails on them when strict, and mends one", async () => {
    const graph = await api.createGraph(`${TEAS}\nsencha,tea,Green Tea`);
    const report = await run("quality", graph, "--kind", "duplicate-label", "--strict");
    expect(report.code).toBe(1);
    expect(report.stdout).toMatch(/duplicate label 1, missing definition 6.*Merge it.*1 of 1 finding/s);
    const id = /│ ([\da-f]{12}) /.exec(report.stdout)[1];
    expect((await run("mend", graph, id)).stdout).toBe('Merged "Green Tea" into "Green tea", in revision 2.\n');
    expect(await run("mend", graph, id)).toMatchObject(refused("may have been mended"));
    expect((await run("quality", graph, "--kind", "duplicate-label", "--strict")).code).toBe(0);
    const [undefinedConcept] = (await json("quality", graph)).findings.nodes;
    expect(await run("mend", graph, undefinedConcept.id)).toMatchObject(refused("Only an edit can mend that"));
  });

  it("follows the job that mends a wide parent", async () => {
    const children = ["saws", "brushes", "clamps"].flatMap((tool) =>
      Array.from({ length: 17 }, (_, size) => `${tool}-${size},tools,${size + 10} cm ${tool}`),
    );
    const graph = await api.createGraph([GROCERIES, "tools,,tools", ...children].join("\n"));
    const [{ id }] = (await json("quality", graph, "--kind", "wide-parent")).findings.nodes;
    const { stdout } = await run("mend", graph, id);
    const { reviewQueue } = await api.graph(graph, "reviewQueue { totalCount }");
    expect(reviewQueue.totalCount).toBeGreaterThan(0);
    expect(stdout).toContain(`Queued ${reviewQueue.totalCount} group`);
  });
});

describe("with webhooks", () => {
  const api = useServer({ TAXOGRAFT_PRIVATE_WEBHOOKS: "true" });
  const { run, json } = useCommands(api);

  it("adds one, shows why its delivery failed, and removes it", async () => {
    const graph = await api.createGraph(TEAS);
    const url = `${api.url}/health/no-receiver`;
    expect((await run("webhooks", "add", graph, url)).stdout).toMatch(/^whsec_\S+\n$/);
    expect((await run("webhooks", "list", graph)).stdout).toContain("none yet");
    await api.commit("createRelease", { graph, name: "v1", publish: true });
    await expect
      .poll(async () => (await api.graph(graph, "webhooks { lastError }")).webhooks[0].lastError)
      .toBeTruthy();
    expect((await run("webhooks", "list", graph)).stdout).toMatch(/no-receiver.*answered with the status 4\d\d/);
    await run("webhooks", "remove", graph, url);
    expect(await json("webhooks", "list", graph)).toEqual([]);
    expect(await run("webhooks", "add", graph, "nowhere")).toMatchObject(refused("not an http or https URL"));
  });
});

describe("with keys", () => {
  const api = useServer();
  const { run, runWith } = useCommands(api);

  it("lets a viewer, and then the public, read what is published and no more", async () => {
    const graph = await editedSinceRelease(api);
    const adminKey = (await run("keys", "create", "ops", "--role", "admin")).stdout.trim();
    const asAdmin = (...args) => runWith({ TAXOGRAFT_KEY: adminKey }, ...args);
    const viewerKey = (await asAdmin("keys", "create", "shop", "--role", "viewer")).stdout.trim();
    const asViewer = (...args) => runWith({ TAXOGRAFT_KEY: viewerKey }, ...args);

    expect((await asViewer("search", graph, "green", "--under", "tea")).stdout).toContain("Tea > Green tea");
    expect((await asViewer("concept", "show", graph, "green")).stdout).toMatch(/label +│ Green tea/);
    expect((await asViewer("releases", "list", graph)).stdout).toContain("1 of 1 release");
    expect(await asViewer("quality", graph)).toMatchObject(refused("reader"));

    expect(await run("export", graph)).toMatchObject(refused("TAXOGRAFT_KEY"));
    expect((await asAdmin("public", graph, "on")).stdout).toContain("is public");
    expect((await asAdmin("public", graph)).stdout).toContain("is public");
    expect((await run("export", graph)).stdout).toContain("green,tea,Green tea");
    expect((await asAdmin("public", graph, "off")).stdout).toContain("is not public");
    expect(await run("export", graph)).toMatchObject(refused("TAXOGRAFT_KEY"));
  });
});
