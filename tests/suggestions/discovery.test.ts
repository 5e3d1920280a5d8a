import { expect, it } from "vitest";
import { useCommands } from "../cli/use-commands.js";
import { succeeded } from "../support/client.js";
import { GROCERIES } from "../support/groceries.js";
import { useServer } from "../support/server.js";

const api = useServer();
const { run } = useCommands(api);

const ARTICLES = [
  "The orchard near Bristol grows apples, pears, apricots and plums. A large amount of the fruit goes to Bristol.",
  "🍑 Dried apricots keep for a year. Margaret Smith sells them with cherries, and Margaret Smith pays a large amount of tax.",
  "Fish such as sardines and herring are salted. The boats land cod, sardines and mackerel in the morning.",
  "The stew has carrots, turnips and onions in it. Each morning the tractor brings turnips, and the tractor takes potatoes away.",
].map((text, index) => ({ id: `article-${index}`, text }));
const MISSING = ["apricot", "sardine", "turnip"];

const USAGE = "usage { count documentCount example { document { key text } span { start end text } before after } }";
const ANSWER = `id confidence ... on ParentSuggestion { label parent { key } ${USAGE} } ... on SynonymSuggestion { label ${USAGE} }`;

async function groceries(articles = ARTICLES) {
  const graph = await api.createGraph(GROCERIES);
  await api.importLines(graph, "documents", articles);
  return graph;
}

async function queueOf(graph, filter = "") {
  return (await api.graph(graph, `reviewQueue(filter: { bestOnly: true ${filter} }) { nodes { ${ANSWER} } }`))
    .reviewQueue.nodes;
}

async function discover(graph, options = {}) {
  const { job } = await api.commit("discoverTerms", { graph, ...options }, "job { id }");
  succeeded(await api.ended(job.id));
  const { warnings } = await api.job(job.id, "... on SuggestionJob { warnings }");
  const answers = await queueOf(graph, `jobId: "${job.id}"`);
  return { jobId: job.id, warnings, answers, labels: answers.map(({ label }) => label).sort() };
}

it("queues the missing terms with their usage, and goes on to others once those wait or are rejected", async () => {
  const graph = await groceries();
  const { answers, labels } = await discover(graph, { limit: 3 });
  expect(labels).toEqual(MISSING);
  const apricot = answers.find(({ label }) => label === "apricot");
  expect(apricot).toMatchObject({
    parent: { key: "fruit" },
    usage: {
      count: 2,
      documentCount: 2,
      example: {
        document: { key: "article-0" },
        before: "The orchard near Bristol grows apples, pears, ",
        after: " and plums.",
      },
    },
  });
  for (const { document, span } of answers.map(({ usage }) => usage.example))
    expect(document.text.slice(span.start, span.end)).toBe(span.text);
  expect((await api.export(graph, "queue")).toString()).toContain(
    ',2,"The orchard near Bristol grows apples, pears, apricots and plums."',
  );
  expect((await run("review", graph)).stdout).toContain("2 uses in 2 documents: “The orchard near Bristol");

  await api.commit("rejectSuggestions", { ids: [apricot.id] });
  const rest = await discover(graph);
  expect(rest.labels).toEqual(expect.arrayContaining(["large amount", "tractor"]));
  for (const label of [...MISSING, "apple", "apples", "cherry", "Bristol", "Margaret Smith", "Smith"])
    expect(rest.labels).not.toContain(label);
  for (const { label, confidence } of rest.answers.filter(({ label }) => /amount|tractor|morning/.test(label)))
    expect(confidence, label).toBeLessThan(0.3);
});

it("keeps the usage through an archive, an approval and the loss of the document", async () => {
  const graph = await groceries();
  const { answers } = await discover(graph, { limit: 3 });
  const copy = await api.createGraph();
  succeeded(await api.import(copy, await api.export(graph, "archive")));
  expect((await queueOf(copy)).map(({ usage }) => usage)).toEqual(answers.map(({ usage }) => usage));

  await api.commit("deleteDocuments", { graph, all: true });
  const [first] = await queueOf(graph);
  expect(first.usage.example).toEqual({ ...answers[0].usage.example, document: null });
  const { change } = await api.commit("approveSuggestions", { ids: [first.id] }, "change { id }");
  expect(await api.edges(graph)).toHaveLength(44);
  await api.commit("undoChange", { changeId: change.id });
  expect(await queueOf(graph)).toHaveLength(3);
});

it("says which documents it could not read, and that it found nothing", async () => {
  const text = "Die Äpfel und die Birnen sind reif, und der Bauer bringt das Obst mit dem Wagen auf den Markt.";
  const { output } = await run("discover", await groceries([{ id: "de", text }]));
  expect(output).toContain("Left out 1 document that may not be in English.");
  expect(output).toContain("The documents use no term that is new");
});

it("refuses a graph without concepts or documents, a language that it cannot tag, and a limit out of range", async () => {
  const refusalOf = async (graph, limit?) =>
    (await api.mutate("discoverTerms", { graph, limit })).userErrors[0].message;
  expect(await refusalOf(await api.createGraph())).toContain("has no concepts");
  expect(await refusalOf(await api.createGraph(GROCERIES))).toContain("has no documents");
  expect(await refusalOf(await api.createGraph(GROCERIES, "de"))).toContain(
    'no term discovery model for the graph\'s language, "de"',
  );
  expect(await refusalOf(await groceries(), 0)).toContain("limit");
});
