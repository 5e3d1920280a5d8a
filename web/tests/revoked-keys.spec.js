// A file of its own, and so a server of its own, because a key closes the server to other tests.
import { expect, test } from "@playwright/test";
import { list, openDialog, SHOP, submit } from "./browsing.js";
import { press, useConsole } from "./use-console.js";

const { api } = useConsole();

test("Delete graph names the keys that it revokes", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await page.goto(`${api.url}/g/${graph}/files`);
  const { secret } = await api.commit("createApiKey", { name: "admin", role: "ADMIN" }, "secret");
  const admin = api.withKey(secret);
  await admin.createKey("storefront", "VIEWER", graph);
  await page.evaluate((key) => localStorage.setItem("key", key), secret);
  await page.reload();
  const dialog = await openDialog(page, "Delete graph");
  const keys = list(dialog, "Keys to be revoked").getByRole("listitem");
  await expect(keys).toHaveText(["storefront"]);
  await admin.createKey("warehouse", "READER", graph);
  await dialog.getByRole("textbox").fill(graph);
  await press(dialog, "Delete");
  await expect(dialog.getByRole("alert")).toContainText("Nothing was deleted");
  await expect(keys).toHaveText(["storefront", "warehouse"]);
  await submit(dialog, "Delete");
  expect(await admin.graph(graph)).toBeNull();
});
