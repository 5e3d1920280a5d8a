import { Option } from "commander";
import { unique } from "../common/collections.js";
import { quoted, Refusal } from "../common/refusal.js";
import { type Client, present } from "./client.js";
import { commit } from "./commit.js";
import { idOfKey, idsOfKeys } from "./concept-keys.js";
import { afterOption, limitOption } from "./flags.js";
import {
  DeleteDocumentsDocument,
  DocumentByKeyDocument,
  type DocumentPageFragment,
  DocumentsOfConceptDocument,
  DocumentsOfGraphDocument,
  type DocumentValueInput,
  ShownDocumentDocument,
  UpdateDocumentDocument,
} from "./generated/graphql.js";
import { cellOf, type Result, table } from "./output.js";
import { footerOf, type PageFlags } from "./paging.js";
import { program, run } from "./program.js";

interface ListFlags extends PageFlags {
  search?: string;
  untagged?: boolean;
  under?: string;
}

export function declareDocumentCommands(): void {
  const documents = program.command("documents").description("list, search and edit documents, found by their keys");
  const untagged = (): Option => new Option("--untagged", "only those that have no concept");
  documents
    .command("list <graph>")
    .description("list the documents, with their concepts")
    .addOption(
      new Option("--under <concept>", "only those under the concept with this key, at any depth").conflicts("untagged"),
    )
    .addOption(untagged())
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, flags: ListFlags) => run((client) => listDocuments(client, graph, flags)));
  documents
    .command("search <graph> <words...>")
    .description("find the documents that have all the words, best first")
    .addOption(untagged())
    .addOption(limitOption())
    .addOption(afterOption())
    .action((graph: string, words: string[], flags: ListFlags) =>
      run((client) => listDocuments(client, graph, { ...flags, search: words.join(" ") })),
    );
  documents
    .command("show <graph> <key>")
    .description("show a document, with its concepts and related documents")
    .action((graph: string, key: string) => run((client) => showDocument(client, graph, key)));
  documents
    .command("tag <graph> <key> <concepts...>")
    .description("tag it with the concepts that have these keys")
    .action((graph: string, key: string, concepts: string[]) =>
      run((client) => retag(client, graph, key, concepts, (own, given) => unique([...own, ...given]))),
    );
  documents
    .command("untag <graph> <key> <concepts...>")
    .description("take those tags off")
    .action((graph: string, key: string, concepts: string[]) =>
      run((client) => retag(client, graph, key, concepts, (own, given) => own.filter((id) => !given.includes(id)))),
    );
  documents
    .command("set <graph> <key> <attribute> <value>")
    .description("give it a value")
    .action((graph: string, key: string, name: string, value: string) =>
      run((client) => setValue(client, graph, key, { name, value })),
    );
  documents
    .command("unset <graph> <key> <attribute>")
    .description("remove its value")
    .action((graph: string, key: string, name: string) =>
      run((client) => setValue(client, graph, key, { name, value: null })),
    );
  documents
    .command("delete <graph> [keys...]")
    .description("delete documents, with their tags")
    .option("--all", "every document of the graph")
    .action((graph: string, keys: string[], { all = false }: { all?: boolean }) =>
      run((client) => deleteDocuments(client, graph, keys, all)),
    );
}

function noSuchDocument(key: string): Refusal {
  return new Refusal("NOT_FOUND", `The graph has no document with the key ${quoted(key)}.`);
}

export async function requireDocument(
  client: Client,
  graph: string,
  key: string,
): Promise<{ documentId: string; conceptIds: string[]; seenRevision: number }> {
  const { document, revision } = await client.readGraph(DocumentByKeyDocument, { graph, key });
  if (!document) throw noSuchDocument(key);
  return { documentId: document.id, conceptIds: document.concepts.nodes.map(({ id }) => id), seenRevision: revision };
}

async function pageOf(client: Client, graph: string, { under, ...flags }: ListFlags): Promise<DocumentPageFragment> {
  const id = await idOfKey(client, graph, under);
  if (!id) return (await client.readGraph(DocumentsOfGraphDocument, { graph, ...flags })).documents;
  const concept = await client.query(DocumentsOfConceptDocument, { id, ...flags });
  return present(concept?.__typename === "Concept" ? concept.documents : undefined);
}

async function listDocuments(client: Client, graph: string, flags: ListFlags): Promise<Result> {
  const page = await pageOf(client, graph, flags);
  const rows = page.nodes.map(({ key, title, concepts }) => [
    key,
    cellOf([title ?? ""]),
    cellOf(concepts.nodes.map(({ label }) => label)),
  ]);
  const listing = `${table(["key", "title", "concepts"], rows)}\n${footerOf(page, "document")}`;
  return { json: page, text: page.totalCount > 0 ? listing : "No document matches." };
}

async function showDocument(client: Client, graph: string, key: string): Promise<Result> {
  const { document } = await client.readGraph(ShownDocumentDocument, { graph, key });
  if (!document) throw noSuchDocument(key);
  const { title, attributes, concepts, related, text } = document;
  const named = (name: string | null, own: string): string => (name && name !== own ? `${name} (${own})` : own);
  const lines = [
    named(title, key),
    ...attributes.map(({ name, value }) => `${name}: ${value}`),
    ...concepts.nodes.map((concept) => `concept: ${named(concept.label, concept.key)}`),
    ...related.nodes.map((other) => `related: ${named(other.title, other.key)}`),
  ];
  return { json: document, text: `${lines.join("\n")}\n\n${text.replaceAll("\t", "    ")}` };
}

/** All in one change. */
async function retag(
  client: Client,
  graph: string,
  key: string,
  conceptKeys: string[],
  combine: (ownIds: string[], givenIds: string[]) => string[],
): Promise<Result> {
  const document = await requireDocument(client, graph, key);
  const conceptIds = combine(document.conceptIds, await idsOfKeys(client, graph, conceptKeys));
  return commit(client, UpdateDocumentDocument, { ...document, conceptIds });
}

async function setValue(client: Client, graph: string, key: string, value: DocumentValueInput): Promise<Result> {
  const { documentId } = await requireDocument(client, graph, key);
  return commit(client, UpdateDocumentDocument, { documentId, attributes: [value] });
}

async function deleteDocuments(client: Client, graph: string, keys: string[], all: boolean): Promise<Result> {
  if (all === keys.length > 0) throw new Refusal("INVALID", "Give either the keys of documents, or --all.");
  const ids: string[] = [];
  for (const key of keys) ids.push((await requireDocument(client, graph, key)).documentId);
  return commit(client, DeleteDocumentsDocument, all ? { graph, all } : { graph, ids });
}
