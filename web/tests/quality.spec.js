import { expect, test } from "@playwright/test";
import { box, goBackOnceClosed, rowsOf } from "./browsing.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const open = (page, graph) => page.goto(`${api.url}/g/${graph}/quality`);

test("mends a finding in one click, and undoes that", async ({ page }) => {
  const graph = await api.createGraph(
    "id,parent,label,definition\nhome,,Home,a\nlamp,home,Lamp,b\ntwin,home,lamp,c\ndesk,lamp,Desk lamp,d\ndesk,home,Desk lamp,d",
  );
  await open(page, graph);
  const rows = rowsOf(page, "Findings");
  await expect(rows).toHaveCount(2);
  await checkAccessibility(page);
  await press(page, "Redundant edge 1");
  await expect(rows).toHaveCount(1);
  await press(page, "Remove the direct edge");
  await expect(page.getByText("No finding is left here.")).toBeVisible();
  expect(await api.edges(graph)).not.toContain("home>desk");

  await press(page, "All 1");
  await press(page, "Merge it into that sibling");
  await expect(page.getByText("Nothing to mend")).toBeVisible();
  await press(page, "Undo");
  await expect(rows).toHaveText([/has the label of its sibling/]);
});

test("leads to the editor, in the language that is missing, and straight back after the save", async ({ page }) => {
  const graph = await api.createGraph("id,label@en,label@de,definition\nlamp,Lamp,Lampe,a\nbulb,Bulb,,b");
  await open(page, graph);
  await page.getByRole("link", { name: "Write the translation" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("combobox", { name: "Language" })).toHaveValue("de");
  await page.keyboard.type("Birne");
  await expect(box(dialog, "Label")).toHaveValue("Birne");
  await goBackOnceClosed(dialog);
  await press(dialog, "Save");
  await expect(page.getByText("Nothing to mend")).toBeVisible();
  expect(await api.concept(graph, "bulb", 'label(language: "de")')).toEqual({ label: "Birne" });
});

test("pages a long report, and queues groups for a wide parent", async ({ page }) => {
  const children = Array.from(
    { length: 60 },
    (_, index) => `c${index},top,Size ${index} ${index % 2 ? "saw" : "drill"}`,
  );
  await open(page, await api.createGraph(["id,parent,label", "top,,Tools", ...children].join("\n")));
  await expect(rowsOf(page, "Findings")).toHaveCount(50);
  await press(page, "Next page");
  await expect(rowsOf(page, "Findings")).toHaveCount(12);
  await press(page, "First page");
  await press(page, "Suggest groups for them");
  await expect(page.getByRole("link", { name: "Review them" })).toBeVisible();
});
