import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { quoted } from "../../src/common/refusal.js";
import { isStorable } from "../../src/common/text.js";
import { CONTROLS } from "../../src/formats/wording.js";
import { SEEDED } from "../support/arbitraries.js";
import { useServer } from "../support/server.js";

const api = useServer();

const textsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(`${folder}/${name}`, "utf8"));

it.each([
  [undefined, "headerRow=0", "labelColumn", "headerRow: "],
  ["command", "--header-row 0", "--label-column", "--header-row: "],
  ["console", "“Header row” set to 0", "the role “Label”", "“Header row”: "],
])("names options in the wording %s", async (wording, headerRow, labelColumn, field) => {
  const graph = await api.createGraph("id,label\na,Apples");
  // These come from the parser's process, from the worker, and from the route.
  expect((await api.import(graph, "x,y\n1,2", { wording })).error).toContain(`import with ${headerRow}.`);
  const { error } = await api.import(graph, "id,scopeNote\nheaderRow=0,Mine", { wording });
  expect(error).toContain(
    `such as "headerRow=0". Import the taxonomy first, or name the column of labels with ${labelColumn}.`,
  );
  expect((await api.upload(graph, "a", { wording, headerRow: 5000 }).expect(400)).text).toContain(field);
});

it("names only controls that the console has", () => {
  const page = textsIn("web/src/graphs").join("\n");
  const names = Object.values(CONTROLS).flatMap(({ title, choices = {} }) => [title, ...Object.values(choices)]);
  expect(names.filter((name) => !page.includes(`"${name}`) && !page.includes(`>${name}<`))).toEqual([]);
});

it("spells out no option in a message", () => {
  const option = new RegExp(`["\`].* (${Object.keys(CONTROLS).join("|")})=`);
  const lines = ["src/formats", "src/files", "src/graph"].flatMap(textsIn).flatMap((text) => text.split("\n"));
  expect(lines.filter((line) => option.test(line))).toEqual([]);
});

it("shows a user's quotes and backslashes as they were typed", async () => {
  const graph = await api.createGraph();
  const label = String.raw`12" pans \ lids`;
  const { change } = await api.commit("createConcept", { graph, label }, "change { summary }");
  expect(change.summary).toContain(`"${label}"`);
});

it("quotes any text on one line that can be stored, and adds no backslash", () => {
  const unit = fc.constantFrom("a", '"', "\n", "\r", "\t", "\0", "\u001b", "\ud83d", "🍵");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 100, size: "max" }), (text) => {
      expect(quoted(text)).not.toMatch(/\\|\p{Cc}/u);
      expect(isStorable(quoted(text))).toBe(true);
    }),
    SEEDED,
  );
});
