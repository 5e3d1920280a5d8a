import { expect, test } from "@playwright/test";
import { taxograft } from "../../tests/support/process.js";
import { checkAccessibility, useConsole } from "./use-console.js";

const { api, settings } = useConsole();
settings.TAXOGRAFT_OPEN = "";

let consoleLink, graphiqlLink, secret, owner;
test.beforeAll(async () => {
  const command = taxograft(["keys", "owner", "--links"], settings);
  await command.exited;
  [consoleLink, graphiqlLink] = command.stdout.match(/http\S+/g);
  secret = consoleLink.split("#key=")[1];
  owner = api.withKey(secret);
  await owner.commit("createGraph", { key: "pantry" });
});

async function runInGraphiql(page, query) {
  await page.locator(".graphiql-query-editor .view-lines").click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(query);
  await expect(page.locator(".graphiql-query-editor")).not.toContainText("suggestParents");
  // GraphiQL parses what is typed after a pause.
  await page.waitForTimeout(1000);
  await page.locator(".graphiql-execute-button").click();
}

test("the console's link signs in, and leaves the key in no address and no referrer", async ({ page }) => {
  const addresses = [];
  page.on("request", (request) => addresses.push(request.url(), request.headers().referer));
  await page.goto(consoleLink);
  await expect(page.getByRole("link", { name: "pantry" })).toBeVisible();
  await expect(page).toHaveURL(`${api.url}/`);
  await page.getByRole("link", { name: "GraphiQL" }).click();
  await runInGraphiql(page, "query { currentApiKey { name } }");
  await expect(page.locator(".result-window")).toContainText("owner");
  expect(addresses.join()).not.toContain(secret);
});

test("the console says how to sign in, and takes the link in the same tab", async ({ page }) => {
  await page.goto(api.url);
  await expect(page.getByRole("dialog")).toContainText("keys owner --links");
  await checkAccessibility(page);
  await page.goto(consoleLink);
  await expect(page.getByRole("link", { name: "pantry" })).toBeVisible();
  await expect(page).toHaveURL(`${api.url}/`);
});

test("GraphiQL's link signs in, for subscriptions too", async ({ page }) => {
  await owner.commit("createConcept", { graph: "pantry", label: "Tea" });
  await page.goto(graphiqlLink);
  await expect(page).toHaveURL(`${api.url}/graphiql`);
  await runInGraphiql(page, 'subscription { graphChanges(graph: "pantry", afterRevision: 0) { summary } }');
  await expect(page.locator(".result-window")).toContainText("Tea");
});
