// No write acts on something that the person has not seen.
import { expect, test } from "@playwright/test";
import { box, list, openConcept, openDialog, region, SHOP, submit } from "./browsing.js";
import { holdNext, loseNextAnswer, onNext } from "./mishaps.js";
import { checkAccessibility, press, useConsole } from "./use-console.js";

const { api } = useConsole();
const bo = () => api.as("Bo");
const notice = (dialog) => region(dialog, "Changed meanwhile");
const entitiesOf = async (graph) =>
  (await api.graph(graph, "entities { nodes { name key description concepts { nodes { key } } } }")).entities.nodes;

/** Bo's change reaches the server after the button is pressed, and before the page's write does. */
async function overtake(page, operation, verb, change) {
  const release = await holdNext(page, operation);
  const sent = page.waitForRequest((request) => request.postData()?.includes(`"operationName":"${operation}"`));
  await press(page.getByRole("dialog"), verb);
  await sent;
  await change();
  release();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Nothing was saved");
}

test("an entity's dialog shows a colleague's change, and keeps what was typed", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  const [lamp, sale] = [await api.conceptId(graph, "lamp"), await api.conceptId(graph, "sale")];
  const { entity } = await api.commit("createEntity", { graph, name: "Tolomeo", conceptIds: [lamp] }, "entity { id }");
  await page.goto(`${api.url}/g/${graph}/entities`);
  const dialog = await openDialog(page, "Edit Tolomeo");
  await dialog.getByLabel(/^Description/).fill("Mine");
  await press(dialog, "Remove Lamp");
  await overtake(page, "UpdateEntity", "Save", () =>
    bo().commit("updateEntity", { entityId: entity.id, key: "T-1", description: "Bo's", conceptIds: [lamp, sale] }),
  );
  const description = notice(dialog).getByRole("listitem").filter({ hasText: "Description" });
  await expect(description.getByRole("definition")).toHaveText(["nothing", "Bo's", "Mine"]);
  await expect(dialog.getByRole("button", { name: "Save" })).toBeDisabled();
  await checkAccessibility(page);
  await press(description, "Keep mine");
  await press(dialog, "Keep both");
  await submit(dialog, "Save");
  expect(await entitiesOf(graph)).toEqual([
    { name: "Tolomeo", key: "T-1", description: "Mine", concepts: { nodes: [{ key: "sale" }] } },
  ]);

  await press(page, "Edit Tolomeo, T-1");
  await box(dialog, "Name").fill("Tizio");
  await bo().commit("deleteEntity", { entityId: entity.id });
  await expect(dialog).toContainText("This entity has been deleted");
  await expect(box(dialog, "Name")).toHaveValue("Tizio");
});

test("adding an entity again after a lost answer makes one, even if it was corrected", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await page.goto(`${api.url}/g/${graph}/entities`);
  await expect(page.getByText("There are no entities yet")).toBeVisible();
  for (const [first, second] of [
    ["Arco", "Arco"],
    ["Tizzio", "Tizio"],
  ]) {
    const dialog = await openDialog(page, "Add an entity");
    await box(dialog, "Name").fill(first);
    await loseNextAnswer(page, "CreateEntity");
    await press(dialog, "Add");
    await expect(dialog.getByRole("alert")).toContainText("No answer came");
    await box(dialog, "Name").fill(second);
    await submit(dialog, "Add");
  }
  expect(await entitiesOf(graph)).toMatchObject([{ name: "Arco" }, { name: "Tizio" }]);
});

test("an attribute's dialog keeps a colleague's choices", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  const socket = { graph, name: "Socket", type: "CHOICE", choices: ["E27"] };
  await api.commit("declareAttribute", socket);
  await page.goto(`${api.url}/g/${graph}/attributes`);
  const dialog = await openDialog(page, "Change Socket");
  await dialog.getByLabel("Choices").fill("E27\nE14");
  await overtake(page, "DeclareAttribute", "Save", () =>
    bo().commit("declareAttribute", { ...socket, choices: ["E27", "GU10"], inherited: false }),
  );
  await press(dialog, "Keep both");
  await submit(dialog, "Save");
  await expect(region(page, "Attributes")).toContainText("E27, GU10, E14 · Not inherited");
});

test("a concept's values and its children's order show a colleague's", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "home", `${SHOP}\nbath,home,Bath`);
  await api.commit("declareAttribute", { graph, name: "Watts", type: "NUMBER" });
  const dialog = await openDialog(page, "Edit attributes");
  await box(dialog, "Watts").fill("40");
  await bo().commit("setAttributeValues", { conceptId: id.home, values: [{ name: "Watts", value: "60" }] });
  await expect(notice(dialog).getByRole("definition")).toHaveText(["nothing", "60", "40"]);
  await press(dialog, "Keep mine");
  await submit(dialog, "Save");
  expect((await api.concept(graph, "home", "ownAttributes { value }")).ownAttributes).toEqual([{ value: "40" }]);

  await press(page, "Order the children");
  await press(dialog, "Move Sale first");
  await overtake(page, "OrderSiblings", "Save", () =>
    bo().commit("orderSiblings", { graph, parentId: id.home, conceptIds: [id.light] }),
  );
  await expect(notice(dialog).getByRole("definition")).toHaveText([/^Bath/, /^Lighting/, /^Sale/]);
  await press(dialog, "Keep mine");
  await submit(dialog, "Save");
  await expect(list(page, "Children")).toHaveText(/^Sale/);
});

test("a branch that has just gained a concept is not deleted until that is seen", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "light");
  const dialog = await openDialog(page, "Delete");
  await dialog.getByLabel(/whole branch.*3 concepts/).check();
  await overtake(page, "DeleteConcept", "Delete", () =>
    bo().commit("createConcept", { graph, label: "Clamp lamp", parentIds: [id.desk] }),
  );
  await expect(notice(dialog)).toContainText("It now has 4 concepts. It has gained “Clamp lamp”.");
  await press(dialog, "Delete");
  await expect(dialog.getByLabel("Go ahead")).toBeFocused();
  expect((await api.graph(graph)).conceptCount).toBe(7);
  await dialog.getByLabel("Go ahead").check();
  await submit(dialog, "Delete");
  expect((await api.graph(graph)).conceptCount).toBe(2);
});

test("Reinstate says where the concept will stand, and makes no root unasked", async ({ page }) => {
  const { graph, id } = await openConcept(api, page, "bulb");
  await api.commit("deprecateConcept", { conceptId: id.bulb });
  const dialog = await openDialog(page, "Reinstate");
  await expect(dialog).toContainText("It will stand under “Lighting” again.");
  await submit(dialog, "Reinstate");

  await api.commit("mergeConcept", { conceptId: id.bulb, intoId: id.lamp });
  await press(page, "Reinstate");
  await expect(dialog).toContainText("It has no parent.");
  await expect(dialog.getByLabel("Make it a root")).not.toBeChecked();
  await dialog.getByLabel("New parent").fill("sale");
  await submit(dialog, "Reinstate");
  expect(await api.edges(graph)).toContain("sale>bulb");
});

test("Classify asks before it files a stored product of the typed name", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await api.commit("createEntity", {
    graph,
    name: "Desk light",
    key: "D-1",
    conceptIds: [await api.conceptId(graph, "sale")],
  });
  await page.goto(`${api.url}/g/${graph}/classify#name=Desk+light`);
  await expect(page.getByRole("group", { name: "Which entity" })).toContainText("D-1 is filed under “Sale”");
  await expect(list(page, "Concepts")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Approve/ })).toHaveCount(0);
  await checkAccessibility(page);
  await press(page, "Add a second entity");
  await press(page, "Approve file under Desk lamp");
  await expect(list(page, "Its concepts")).toHaveText("Desk lamp");
  expect((await entitiesOf(graph)).map(({ key, concepts }) => [key, concepts.nodes])).toEqual([
    ["D-1", [{ key: "sale" }]],
    [null, [{ key: "desk" }]],
  ]);
});

test("Extract takes a name in another case for the stored entity", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await api.commit("createEntity", { graph, name: "Roquefort", description: "From the south." });
  const description = "Roquefort is a blue cheese.";
  await page.goto(`${api.url}/g/${graph}/extract#${new URLSearchParams({ name: "roquefort", description })}`);
  await press(page, "Replace this description");
  await press(page, "Approve blue cheese");
  await expect(page.getByText("Approved")).toBeVisible();
  expect(await entitiesOf(graph)).toMatchObject([{ name: "Roquefort", description, concepts: { nodes: [{}] } }]);
});

test("Undo in History asks before it takes the live release offline", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await api.commit("createRelease", { graph, name: "v1", publish: true });
  const live = async () => (await api.graph(graph, "publishedRelease { name }")).publishedRelease;
  await page.goto(`${api.url}/g/${graph}/history`);
  const dialog = await openDialog(page, "Undo revision 2");
  await expect(dialog).toContainText("Take the live release “v1” offline?");
  await submit(dialog, "Cancel");
  expect(await live()).toEqual({ name: "v1" });
  await submit(await openDialog(page, "Undo revision 2"), "Take it offline");
  await expect.poll(live).toBeNull();
});

test("an entity is deleted only as its row showed it", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  const { entity } = await api.commit("createEntity", { graph, name: "Tolomeo" }, "entity { id }");
  await page.goto(`${api.url}/g/${graph}/entities`);
  await onNext(page, "DeleteEntity", async (route) => {
    await bo().commit("updateEntity", { entityId: entity.id, description: "A desk lamp" });
    await route.fallback();
  });
  await press(page, "Delete Tolomeo");
  await expect(page.getByRole("alert")).toContainText(/was changed meanwhile, in revision \d+ by Bo/);
  await expect(list(page, "Entities")).toContainText("A desk lamp");
  await press(page, "Delete Tolomeo");
  await expect.poll(() => entitiesOf(graph)).toEqual([]);
});

test("an attribute is removed only as it was declared when the console asked", async ({ page }) => {
  const graph = await api.createGraph(SHOP);
  await api.commit("declareAttribute", { graph, name: "Watts", type: "TEXT" });
  await page.goto(`${api.url}/g/${graph}/attributes`);
  const dialog = await openDialog(page, "Remove Watts");
  await bo().commit("declareAttribute", { graph, name: "Watts", type: "TEXT", inherited: false });
  await expect(page.getByText("Not inherited")).toBeVisible();
  await submit(dialog, "Remove");
  await expect(page.getByRole("alert")).toContainText(/was changed meanwhile, in revision \d+ by Bo/);
  await submit(await openDialog(page, "Remove Watts"), "Remove");
  await expect(page.getByText('Removed the attribute "Watts"')).toBeVisible();
});
