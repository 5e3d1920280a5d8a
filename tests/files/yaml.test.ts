import { expect, it } from "vitest";
import { readText } from "../support/read-text.js";

const GARDEN = ["Garden", "Garden > Hoses", "Garden > Seeds"];

it.each([
  "Garden:\n  Hoses:\n  Seeds: ~\n",
  "# Our range\r\n---\r\n- Garden:\r\n    - Hoses\r\n    - Seeds\r\n",
  "categories:\n  - name: Garden\n    children:\n      - name: Hoses\n      - {name: Seeds}\n",
  "id: 1\nname: Garden\nparent: null\n---\nid: 2\nname: Hoses\nparent: 1\n---\nid: 3\nname: Seeds\nparent: 1\n",
  "- {id: g, name: Garden}\n- &below {id: h, name: Hoses, parent: g}\n- {<<: *below, id: s, name: Seeds}\n",
])("reads the same tree from %j", async (text) => {
  expect(await readText("a.yml", text, { strict: true })).toMatchObject({ tree: GARDEN, reading: { format: "yaml" } });
});

it("tells YAML from an outline by its fields, whatever the file is called", async () => {
  expect((await readText("upload", "- name: Garden\n  children: [Hoses, Seeds]")).tree).toEqual(GARDEN);
  expect((await readText("upload", "- Garden\n  - Hoses\n  - Seeds")).reading.format).toBe("outline");
});

it("keeps as text what only looks like a number, a date or a truth", async () => {
  const text = "- {id: 01, name: no, deprecated: true}\n- {id: 1.10, name: True}\n- {id: 2024-01-01, name: Null}";
  const { records, tree } = await readText("a.yaml", text);
  expect(tree).toEqual(["Null", "True", "no"]);
  expect(records).toMatchObject([{ key: "01", deprecated: true }, { key: "1.10" }, { key: "2024-01-01" }]);
});

const doubling = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);

it.each([
  ["Garden:\n\t- Hoses", /Line 2: This is not valid YAML.*Tabs/],
  ["Garden: [Hoses]\nGarden: [Seeds]", /Line 2: "Garden" is there twice/],
  ["Garden: *nowhere", /aliases.*nowhere/],
  [["a0: &a0 [x]", ...doubling].join("\n"), /aliases/],
  ["&loop {Garden: *loop}", /200 levels/],
  ["# Nothing yet", /no concepts/],
])("refuses YAML that it cannot read whole (%#)", async (text, cause) => {
  await expect(readText("a.yaml", text)).rejects.toThrow(cause);
});
