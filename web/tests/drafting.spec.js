import { expect, test } from "@playwright/test";
import { startChatServer } from "../../tests/support/chat-server.js";
import { queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;
const chat = await startChatServer(() => ({ definition: "A <b>vegetable</b>." }));
Object.assign(site.settings, chat.settings);
test.afterAll(() => chat.close());

test("drafts a definition, and approves it with a correction", async ({ page }) => {
  const graph = await api.createGraph("id,parent,label,definition\nfood,,food,What is eaten.\nleek,food,leek,");
  await page.goto(`${api.url}/g/${graph}/review`);
  await press(page, "Draft…");
  await checkAccessibility(page);
  await press(page.getByRole("dialog"), "Draft");
  await page.getByRole("link", { name: "Review them" }).click();
  await expect(queueRows(page)).toContainText(["definition (en): A <b>vegetable</b>."]);

  await page.getByRole("button", { name: /^Correct the text/ }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("A long onion.");
  await press(page.getByRole("dialog"), "Approve");
  await expect(queueRows(page)).toHaveCount(0);
  expect(await api.concept(graph, "leek", "definition")).toEqual({ definition: "A long onion." });
});
