import { expect, test } from "@playwright/test";
import { GROCERIES } from "../../tests/support/groceries.js";
import { onNext } from "./mishaps.js";
import { graphWithQueue, queueRows } from "./queue.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const site = useConsole();
const { api } = site;
const open = (page, graph, view) => page.goto(`${api.url}/g/${graph}/${view}`);
const go = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

async function enterKey(page, secret) {
  await page.getByLabel("API key", { exact: true }).fill(secret);
  await press(page, "Use key");
}

test("says in plain words that a request failed, and retries it", async ({ page }) => {
  const graph = await api.createGraph(GROCERIES);
  await onNext(page, "Queue", (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }));
  await open(page, graph, "review");
  await expect(page.getByRole("alert")).toContainText("The server could not be reached.");
  await press(page, "Retry");
  await expect(page.getByText("Nothing to review")).toBeVisible();

  await go(page, "Import and export");
  await page.route("**/export?*", (route) => route.abort(), { times: 1 });
  await press(page, "CSV");
  await expect(page.getByRole("alert")).toContainText("The server could not be reached.");
  await Promise.all([page.waitForEvent("download"), press(page, "Retry")]);
});

// Last, because a key closes the server to the other tests.
test.describe("with keys", () => {
  let graph, admin;
  const newKey = async (name, role) => (await admin.commit("createApiKey", { name, role }, "secret")).secret;
  test.beforeAll(async () => {
    graph = await graphWithQueue(site, ({ parent }) => [parent("kiwi", "fruit", 0.9), parent("kiwi", "food", 0.1)]);
    admin = await api.createKey("admin", "ADMIN");
  });

  test("asks for one, and then exports and follows changes with it", async ({ page }) => {
    const secret = await newKey("console", "EDITOR");
    await open(page, graph, "files");
    await press(page, "Cancel");
    await expect(page.getByRole("alert")).toContainText("This server needs an API key.");
    await expect(page.getByText("The server is away")).toBeHidden();
    await press(page.getByRole("alert"), "Enter a key");
    await enterKey(page, "tg_wrong");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("unknown");
    await checkAccessibility(page);
    await enterKey(page, secret);

    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "CSV")]);
    expect(download.suggestedFilename()).toBe(`${graph}.csv`);
    await expect(page.getByRole("button", { name: "Delete graph" })).toBeHidden();
    await go(page, "History");
    await expect(page.getByText("Revision 1")).toBeVisible();
    await api.withKey(secret).as("Bo").commit("createConcept", { graph, label: "toys" });
    await expect(page.getByText(/Revision 3 .* Bo, with the key “console”/)).toBeVisible();
  });

  test("asks once when the key is revoked, and goes on with the next", async ({ page }) => {
    await open(page, graph, "history");
    await enterKey(page, await newKey("old", "EDITOR"));
    await expect(page.getByText("Revision 1")).toBeVisible();
    await admin.commit("revokeApiKey", { name: "old" });
    await expect(page.getByRole("dialog")).toContainText("has been revoked");
    await press(page, "Cancel");
    // Longer than the socket waits before it reconnects.
    await page.waitForTimeout(1500);
    expect(await page.getByRole("dialog").or(page.getByText("The server is away")).count()).toBe(0);

    await press(page.getByRole("banner"), "Enter a key");
    await enterKey(page, await newKey("new", "EDITOR"));
    await expect(page.getByRole("dialog")).toBeHidden();
    await admin.commit("createConcept", { graph, label: "games" });
    await expect(page.getByText('Created "games"')).toBeVisible();
  });

  test("offers a reader nothing that writes", async ({ page }) => {
    await admin.commit("declareAttribute", { graph, name: "weight", type: "NUMBER" });
    await admin.commit("createRelease", { graph, name: "1.0" });
    await admin.commit("createDocument", { graph, title: "A note", text: "Buy it." });
    const buttons = page.getByRole("main").getByRole("button");
    await page.goto(api.url);
    await enterKey(page, await newKey("reader", "READER"));
    await expect(page.getByText("Read only")).toBeVisible();
    await expect(buttons).toHaveCount(0);

    await open(page, graph, "review");
    await expect(queueRows(page)).toHaveCount(1);
    await page.keyboard.press("b");
    await expect(buttons).toHaveText([/^Keep to a branch/, /^Previous/, /^Next/]);
    await open(page, graph, "place?term=sardine");
    await expect(page.getByRole("list", { name: "Answers" })).toBeVisible();
    await expect(buttons).toHaveText(["Suggest"]);
    await go(page, "Extract");
    await expect(buttons).toHaveText(["Extract concepts"]);
    await go(page, "Classify");
    await expect(buttons).toHaveText(["Classify"]);
    await expect(page.locator("input[type=file]")).toHaveCount(0);
    await go(page, "Entities");
    await expect(buttons).toHaveText(["Export all", "Search"]);
    await go(page, "Documents");
    await page.getByRole("link", { name: "A note" }).waitFor();
    await expect(buttons).toHaveText(["Search", "Keep to a concept…"]);
    await page.getByRole("link", { name: "A note" }).click();
    await expect(buttons).toHaveText(["Suggest tags"]);
    await go(page, "Models");
    await expect(page.getByText("Not trained yet")).toHaveCount(5);
    await expect(buttons).toHaveCount(0);
    await go(page, "Attributes");
    await expect(page.getByText("weight", { exact: true })).toBeVisible();
    await expect(buttons).toHaveCount(0);
    await go(page, "Quality");
    await expect(page.getByText("has no definition").first()).toBeVisible();
    await expect(page.getByRole("link", { name: /^Write/ })).toHaveCount(0);
    await go(page, "Releases");
    await expect(buttons).toHaveText(["Export", "Download as a sheet"]);
    await go(page, "History");
    await expect(page.getByText("Revision 1")).toBeVisible();
    await expect(page.getByRole("button", { name: /^Undo/ })).toHaveCount(0);
    await go(page, "Export");
    await expect(page.getByRole("button", { name: "CSV" })).toBeVisible();
    await expect(page.locator("input[type=file]")).toHaveCount(0);
  });

  test("tells a viewer that it needs a reader, and follows changes with the next key", async ({ page }) => {
    await open(page, graph, "releases");
    await enterKey(page, await newKey("shop", "VIEWER"));
    await expect(page.getByRole("heading", { name: "The console needs a reader’s key" })).toBeVisible();
    await expect(page.getByRole("main")).toContainText("“shop”");
    await checkAccessibility(page);

    await press(page.getByRole("main"), "Enter a key");
    await enterKey(page, await newKey("publisher", "EDITOR"));
    await expect(page.getByRole("button", { name: "New release" })).toBeVisible();
    await expect(page.getByRole("heading", { name: /Webhooks|Public access/ })).toHaveCount(0);
    await admin.commit("createRelease", { graph, name: "live" });
    await expect(page.getByRole("button", { name: "Publish live" })).toBeVisible();
  });

  test("asks for a key on a server that has a public graph", async ({ page }) => {
    await admin.commit("setPublicAccess", { graph, isPublic: true });
    await open(page, graph, "history");
    await expect(page.getByText("A visitor with no key")).toBeVisible();
    await expect(page.getByText("The server is away")).toBeHidden();
    await enterKey(page, await newKey("visitor", "READER"));
    await expect(page.getByText("Read only")).toBeVisible();
    await expect(page.getByRole("heading", { name: "History" })).toBeVisible();
  });
});
