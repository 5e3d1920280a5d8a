// What the tests of the Browse screen share.
import { expect } from "@playwright/test";
import { press } from "./use-console.js";

export const SHOP = [
  "id,parent,label",
  "home,,Home",
  "light,home,Lighting",
  "lamp,light,Lamp",
  "desk,lamp,Desk lamp",
  "bulb,light,Bulb",
  "sale,home,Sale",
].join("\n");

export const heading = (page) => page.getByRole("heading", { level: 1 });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const list = (scope, name) => scope.getByRole("list", { name, exact: true });
export const rowsOf = (scope, name) => list(scope, name).getByRole("listitem");
export const box = (scope, name) => scope.getByRole("textbox", { name, exact: true });

/** Opens a concept's page in a new graph. `id` has the concepts' ids by key. */
export async function openConcept(api, page, key, csv = SHOP) {
  const graph = await api.createGraph(csv);
  const { concepts } = await api.graph(graph, "concepts(first: 1000) { nodes { id key } }");
  const id = Object.fromEntries(concepts.nodes.map((concept) => [concept.key, concept.id]));
  await page.goto(`${api.url}/g/${graph}/browse/${id[key] ?? (await api.conceptId(graph, key))}`);
  await expect(heading(page)).toBeVisible();
  return { graph, id };
}

export async function openDialog(page, name) {
  await press(page, name);
  return page.getByRole("dialog");
}

export async function submit(dialog, verb) {
  await press(dialog, verb);
  await expect(dialog).toHaveCount(0);
}

/** Passes the page's requests for one operation to `handle`, until the returned function is called. */
export async function intercept(page, operation, handle) {
  let isOn = true;
  await page.route("**/graphql", (route) =>
    isOn && route.request().postDataJSON().operationName === operation ? handle(route) : route.fallback(),
  );
  return () => (isOn = false);
}

/** Goes back the moment that the open dialog has gone, in a browser so busy that React's deferred work comes later still. */
export function goBackOnceClosed(dialog) {
  return dialog.evaluate((element) => {
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (...message) {
      setTimeout(() => postMessage.apply(this, message), 300);
    };
    const observer = new globalThis.MutationObserver(() => {
      if (element.isConnected) return;
      observer.disconnect();
      globalThis.history.back();
    });
    observer.observe(element.ownerDocument.body, { childList: true, subtree: true });
  });
}

/** Holds back the answers to one operation, until the returned function is called. */
export async function holdBack(page, operation) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await intercept(page, operation, (route) => released.then(() => route.fallback()));
  return release;
}
