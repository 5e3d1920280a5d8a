import { medianSeconds, report, withServer } from "./harness.js";
import { syntheticTaxonomy, toCsv } from "./taxonomies.js";

export function reading() {
  return withServer(async ({ api }) => {
    const costs = [];
    for (const size of [10_000, 100_000]) {
      const concepts = syntheticTaxonomy(size);
      const graph = await api.createGraph(toCsv(concepts));
      const time = (selection) =>
        medianSeconds(300, (round) => api.graph(graph, selection(concepts[(round * 29) % 1000])));
      const search = (text) => `search(text: "${text}") { nodes { label } }`;
      costs.push({
        "a page of children": await time(
          ({ id }) => `concept(key: "${id}") { children { nodes { label childCount } } }`,
        ),
        "a search for the start of a word": await time(({ label }) => search(label.split(" ")[1].slice(0, 5))),
        "a search for a label": await time(({ label }) => search(label)),
        "a search with a typo": await time(({ label }) => search(label.replace(/(?<=^..)./, "q"))),
      });
    }
    for (const [name, small] of Object.entries(costs[0]))
      report(`${name} at 100,000 concepts over 10,000`, costs[1][name] / small, { atMost: 3 });
  });
}
