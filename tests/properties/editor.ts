import { succeeded } from "../support/client.js";

const LISTED = "count items { id key field base ours theirs winner }";
const REPORT = `... on ImportJob { report { created updated warnings { line message }
  merge { undecided applied { ${LISTED} } kept { ${LISTED} } conflicts { ${LISTED} } } } }`;

/** One graph, edited through the API by the keys of its concepts. */
export class Editor {
  constructor(
    readonly api,
    readonly graph,
  ) {}

  static async create(api, sheet?, options?) {
    const editor = new Editor(api, await api.createGraph());
    if (sheet) await editor.import(sheet, options);
    return editor;
  }

  /** The report, with its warnings as one text. */
  async import(file, options?) {
    const { id } = succeeded(await this.api.import(this.graph, file, options));
    const { report } = await this.api.job(id, REPORT);
    return { ...report, warnings: report.warnings.map(({ message }) => message).join("\n") };
  }

  async csv() {
    return String(await this.api.export(this.graph, "csv"));
  }

  async copy(format) {
    return Editor.create(this.api, await this.api.export(this.graph, format), { filename: "upload" });
  }

  id(key) {
    return this.api.conceptId(this.graph, key);
  }

  read(selection) {
    return this.api.graph(this.graph, selection);
  }

  concept(key, selection) {
    return this.api.concept(this.graph, key, selection);
  }

  edges() {
    return this.api.edges(this.graph);
  }

  /** A mutation of the graph. Returns the id of its change. */
  async change(name, input) {
    return (await this.api.commit(name, { graph: this.graph, ...input }, "change { id }")).change?.id;
  }

  /** A mutation of one concept. Its other fields that end in "Id" are given as keys too. */
  async edit(name, key, input = {}) {
    const fields = { conceptId: await this.id(key) };
    for (const [field, value] of Object.entries(input))
      fields[field] = field.endsWith("Id") ? await this.id(value) : value;
    return (await this.api.commit(name, fields, "change { id }")).change?.id;
  }

  async add(key, label, ...parents) {
    const parentIds = await Promise.all(parents.map((parent) => this.id(parent)));
    return this.change("createConcept", { key, label, parentIds });
  }

  async undo(changeId?) {
    changeId ??= (await this.read("changes(first: 1) { nodes { id } }")).changes.nodes[0].id;
    return (await this.api.commit("undoChange", { changeId }, "change { id }")).change?.id;
  }

  async revision() {
    return (await this.read("revision")).revision;
  }

  /** What `fields` gives for each concept, by key. */
  async all(fields) {
    const { concepts } = await this.read(`concepts(first: 200, includeDeprecated: true) { nodes { key ${fields} } }`);
    return Object.fromEntries(concepts.nodes.map(({ key, ...rest }) => [key, rest]));
  }

  /** Each end of each link, as "from type to". */
  async links() {
    const concepts = await this.all("relations { nodes { type concept { key } } }");
    return Object.entries(concepts)
      .flatMap(([key, { relations }]) => relations.nodes.map(({ type, concept }) => `${key} ${type} ${concept.key}`))
      .sort();
  }

  /** Each value that a concept has of its own, as "key name@language=value". */
  async values() {
    const concepts = await this.all("ownAttributes { name language value }");
    const spell = ({ name, language, value }) => `${name}${language ? `@${language}` : ""}=${value}`;
    return Object.entries(concepts)
      .flatMap(([key, { ownAttributes }]) => ownAttributes.map((own) => `${key} ${spell(own)}`))
      .sort();
  }
}

export const SHOP = `id,parent,label
kitchen,,Kitchen
pans,kitchen,Pans
woks,pans,Woks
lids,kitchen,Lids
garden,,Garden
hoses,garden,Hoses`;
