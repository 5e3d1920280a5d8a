import { expect, it } from "vitest";
import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

const api = useServer();

async function imported(file) {
  const graph = await api.createGraph();
  const { warnings } = succeeded(await api.import(graph, file)).report;
  const rows = String(await api.export(graph, "csv"))
    .trim()
    .split("\r\n")
    .slice(1);
  return { values: rows.map((row) => row.split(",").at(-1)), notes: warnings.map(({ message }) => message).join("\n") };
}

it.each([
  [";", "1250", /"1.250" is read as 1250, since .* semicolons/],
  [",", "1.25", /"1.250" is read as 1.25.* write 1250/],
])("says how it reads 1.250 between cells divided by %s", async (sign, value, note) => {
  const { values, notes } = await imported(
    "id,label,attribute:Last:number\na,Regale,1.250\nb,Hocker,150".replaceAll(",", sign),
  );
  expect(values).toEqual([value, "150"]);
  expect(notes).toMatch(note);
});

it("joins choices that differ in case with a warning, unless they are symbols", async () => {
  const rows = ["Steel", "steel", "mW", "MW"].map((value, index) => `${index},Part,${value}`);
  expect(await imported(["id,label,attribute:Kind:choice", ...rows].join("\n"))).toEqual({
    values: ["Steel", "Steel", "mW", "MW"],
    notes: expect.stringContaining('"steel" is read as the choice "Steel"'),
  });
});

it.each(["csv", "turtle", "jsonld"])("keeps all choices in their order through %s", async (format) => {
  const [graph, copy] = [await api.createGraph("id,label,attribute:size\na,Shirt,M"), await api.createGraph()];
  const choices = ["S", "M", "m", "1/2", "50%, or (so)", 'a:b@c; "d"|%2F', "Größe"];
  for (const name of ["size", "unused"])
    await api.commit("declareAttribute", { graph, name, type: "CHOICE", choices, inherited: name === "size" });
  const { report } = succeeded(await api.import(copy, await api.export(graph, format), { filename: "upload" }));
  expect(report.warnings).toEqual([]);
  const declared = "attributes { name type choices inherited }";
  expect(await api.graph(copy, declared)).toEqual(await api.graph(graph, declared));
});
