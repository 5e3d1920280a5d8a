import { expect, test } from "@playwright/test";
import { startChatServer } from "../../tests/support/chat-server.js";
import { knowingParts, PART_CODES, REASON } from "../../tests/support/part-codes.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const chat = await startChatServer(knowingParts);
const { api, settings } = useConsole();
Object.assign(settings, chat.settings);
test.afterAll(() => chat.close());

test("checks the language model, shows its reasons and its cost, and turns it off", async ({ page }) => {
  const graph = await api.createGraph(PART_CODES);
  const open = (name) => page.getByRole("navigation", { name: "Graph" }).getByRole("link", { name }).click();
  const card = page.getByRole("region", { name: "Language model" });
  const ask = page.getByRole("checkbox", { name: "Ask the language model" });
  const terms = page.getByRole("textbox", { name: "A term" });
  const answers = page.getByRole("list", { name: "Answers" });
  const markedReason = `Language model ${REASON}`;

  await page.goto(`${api.url}/g/${graph}/models`);
  await press(card, "Check");
  await expect(card).toContainText("It answered 60 of 60 questions.");
  await checkAccessibility(page);

  await open("Place");
  await terms.fill("zx81q");
  await press(page, "Suggest");
  await expect(answers).not.toContainText("Language model");
  await ask.check();
  await expect(answers.getByRole("listitem").first()).toContainText(markedReason);
  await checkAccessibility(page);

  await terms.fill("qq77k\nkk19z");
  await press(page, "Suggest");
  await expect(page.getByText("Sent 4 requests to stand-in: 400 tokens in, 40 out.")).toBeVisible();
  await page.getByRole("link", { name: "Review them" }).click();
  await expect(page.getByRole("region", { name: "Current suggestion" })).toContainText(markedReason);

  await open("Models");
  await press(card, "Turn off");
  await expect(card).toContainText("Nothing of this graph is sent to stand-in.");
  await open("Place");
  await expect(terms).toBeVisible();
  await expect(ask).toHaveCount(0);
});
