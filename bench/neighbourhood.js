import { medianSeconds, printFigures, report, withServer } from "./harness.js";

const CROWD = 50_000;

export function neighbourhood() {
  return withServer(async ({ api }) => {
    const numbers = Array.from({ length: CROWD }, (_, index) => (index * 7919) % CROWD);
    const children = numbers.map((number) => `c${number},hub,Kind ${number}`);
    const graph = await api.createGraph(["id,parent,label", "top,,Top", "hub,top,Hub", ...children].join("\n"));
    const items = numbers.map((number) => ({ key: `e${number}`, name: `Item ${number}`, concepts: ["hub"] }));
    await api.importLines(graph, "entities", items);

    const time = (selection) => medianSeconds(15, () => api.concept(graph, "hub", selection));
    const around = (args) => time(`neighbourhood(${args}) { nodes { id } links { fromId toId } }`);
    const seconds = {
      pages: await time("children { nodes { id } } entities { nodes { id } }"),
      usual: await around("depth: 1"),
      largest: await around("depth: 4, limit: 500"),
    };
    printFigures("seconds, around 50,000 children and 50,000 entities", seconds);
    report("its neighbourhood over a page of each", seconds.usual / seconds.pages, { atMost: 1.5 });
    report("its largest neighbourhood over the usual one", seconds.largest / seconds.usual, { atMost: 2 });
  });
}
