import { expect, it } from "vitest";
import { readImportCase, readText } from "../support/read-text.js";

const GARDEN = ["Garden", "Garden > Hoses", "Garden > Seeds"];

it.each([
  "Garden\nGarden/Hoses\nGarden/Seeds",
  "Garden/Hoses\nGarden/Seeds",
  "/Garden\n/Garden/Hoses/\n/Garden/Seeds",
  "1 - Garden\n2 - Garden / Hoses\n3 - Garden / Seeds",
])("splits %j at its slashes, and says so", async (text) => {
  expect(await readText("a.txt", text)).toMatchObject({ tree: GARDEN, notes: expect.stringMatching(/read as a path/) });
});

it("keeps a slash inside a label", async () => {
  const power = ["Power", "Power > AC/DC adapters", "Power > Batteries"];
  expect((await readImportCase("slash-in-label.txt")).tree).toEqual(power);
  expect((await readText("a.txt", "Power / AC/DC adapters\nPower / Batteries")).tree).toEqual(power);
  const complete = await readText("a.txt", "Power\nPower/Batteries\nPower/Cables\nPower/Fuses\nPower/AC/DC adapters");
  expect(complete.tree).toContain("Power > AC/DC adapters");
  expect(complete.notes).toMatch(/names every other parent/);
  expect((await readText("a.txt", "AC/DC adapters\nFuses\nI/O cards")).tree).toEqual([
    "AC/DC adapters",
    "Fuses",
    "I/O cards",
  ]);
});

it("takes the separator from an option", async () => {
  expect((await readText("a.txt", "Garden/Hoses")).notes).toMatch(/one label.*pathSeparator=\//);
  expect((await readText("a.txt", "Garden/Hoses", { pathSeparator: "/" })).tree).toEqual(GARDEN.slice(0, 2));
  expect((await readText("a.txt", "A/B\nA/C", { pathSeparator: ">" })).tree).toEqual(["A/B", "A/C"]);
});
