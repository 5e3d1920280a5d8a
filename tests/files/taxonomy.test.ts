import { describe, expect, it } from "vitest";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const HEADER = "id,parent,label,definition\n";

it("takes a row for each parent, in any order", async () => {
  const graph = await api.createGraph();
  const { report } = await api.import(graph, `${HEADER}007,a,"Nuts, ""big""","Two\nlines"\n007,b,,\na,,A,\nb,,B,`);
  expect(report).toMatchObject({ created: 3, updated: 0, unchanged: 0, warnings: [] });
  expect(await api.concept(graph, "007", "label definition parents { totalCount }")).toEqual({
    label: 'Nuts, "big"',
    definition: "Two\nlines",
    parents: { totalCount: 2 },
  });
});

it("updates by key, and changes nothing when the file is the same", async () => {
  const graph = await api.createGraph(GROCERIES);
  const id = await api.conceptId(graph, "apple");
  expect((await api.import(graph, GROCERIES)).report).toMatchObject({ created: 0, updated: 0, unchanged: 44 });
  expect((await api.graph(graph)).revision).toBe(1);
  const { report } = await api.import(graph, GROCERIES.replace("fruit,apple", "fruit,Apples"));
  expect(report).toMatchObject({ created: 0, updated: 1, unchanged: 43 });
  expect(await api.concept(graph, "apple", "id label")).toEqual({ id, label: "Apples" });
});

it.each([
  ["a byte-order mark and CRLF", `\ufeff${GROCERIES.replaceAll("\n", "\r\n")}\r\n`],
  ["semicolons under a title", `Groceries, 2026\n\n${GROCERIES.replaceAll(",", ";")}\n;;\n`],
  ["tabs and capitals", GROCERIES.replaceAll(",", "\t").replace("id\tparent", "ID\tParent ID")],
  ["stray spaces", GROCERIES.replaceAll(",", " , ")],
])("reads a file with %s like a clean one", async (_, file) => {
  const graph = await api.createGraph(file);
  expect((await api.import(graph, GROCERIES)).report).toMatchObject({ created: 0, updated: 0, unchanged: 44 });
});

describe("a flawed file", () => {
  const flawed = `${HEADER}a,b,A,\nb,a,B,\nc,c,C,\nd,ghost,D,\ne,a,,`;

  it("is imported with a warning for each flaw", async () => {
    const graph = await api.createGraph();
    const { report } = await api.import(graph, flawed);
    expect(report.warnings).toEqual([
      { line: 3, message: expect.stringContaining("cycle") },
      { line: 4, message: expect.stringContaining("its own parent") },
      { line: 5, message: expect.stringContaining('"ghost"') },
      { line: 6, message: expect.stringContaining("no label") },
    ]);
    expect(await api.graph(graph)).toMatchObject({ conceptCount: 5, edgeCount: 2 });
  });

  it.each([
    [flawed.replace("e,a,,", ""), { strict: "true" }, "Line 4"],
    [`${HEADER}a,,"Two\r\nlines",\nb,a,"Open`, { strict: "true" }, "Line 4: A quote opens"],
    [`${HEADER}a,,A,\nb,a,Nuts, bolts,screws`, { prune: "true" }, "Line 3: The row has 5 cells"],
    [`${HEADER}a,,A,\n,a,B,`, { strict: "true" }, "Line 3: The row has no id"],
    [`${HEADER}a,,A\0,`, {}, "Line 2: The label contains a NUL"],
    [Buffer.from(`${HEADER}a,,Café,`, "latin1"), { encoding: "utf-8", strict: "true" }, "not valid utf-8"],
    [`${HEADER}a,,A,\nb,x,B,\nc,y,C,`, {}, "2 of the 2 parents"],
    ["x,y\n1,2", {}, "no header row"],
    ["", {}, "is empty"],
  ])("is refused whole, with the cause (%#)", async (file, options, cause) => {
    const graph = await api.createGraph();
    expect(await api.import(graph, file, options)).toMatchObject({
      status: "FAILED",
      error: expect.stringContaining(cause),
    });
    expect(await api.graph(graph)).toEqual({ conceptCount: 0, edgeCount: 0, revision: 0 });
    expect(await api.services.db.uploadChunk.count()).toBe(0);
  });
});

it("answers at once for an unknown graph, a wrong option or too large a file", async () => {
  const graph = await api.createGraph();
  const messageOf = async (request, status) => (await request.expect(status)).body.errors[0].message;
  expect(await messageOf(api.upload("nowhere", GROCERIES), 404)).toContain('"nowhere"');
  expect(await messageOf(api.upload(graph, GROCERIES, { train: "perhaps" }), 400)).toContain("train");
  expect(await messageOf(api.upload(graph, GROCERIES).set("content-length", `${2 ** 30}`), 413)).toContain("256 MB");
});

it("is followed by training, unless the graph is too small", async () => {
  const { trainingJob } = await api.import(await api.createGraph(), GROCERIES, { train: "true" });
  expect(await api.ended(trainingJob.id)).toMatchObject({ status: "SUCCEEDED", model: { version: 1 } });
  const small = await api.import(await api.createGraph(), `${HEADER}a,,A,`, { train: "true" });
  expect(small).toMatchObject({ status: "SUCCEEDED", trainingJob: null });
});
