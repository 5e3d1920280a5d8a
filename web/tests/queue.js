import { readConfig } from "../../src/server/config.ts";
import { openServices } from "../../src/server/services.ts";
import { Teardown } from "../../src/server/teardown.ts";
import { groceryQueue } from "../../tests/support/queued.ts";

/** A graph of groceries whose queue holds what `suggestionsOf` returns, whatever a model would think. */
export async function graphWithQueue({ api, settings }, suggestionsOf) {
  const teardown = new Teardown();
  try {
    const services = await openServices(readConfig(settings), teardown);
    const groceries = await groceryQueue(Object.assign(api.as("A test"), { services }));
    await groceries.queue(...(await suggestionsOf(groceries)));
    return groceries.graph;
  } finally {
    await teardown.run();
  }
}

export const queueRows = (page) => page.getByRole("list", { name: "Queue" }).getByRole("listitem");
