import { succeeded } from "../support/client.js";
import { useServer } from "../support/server.js";

export const KITCHEN = `id,parent,label,label@de,definition
kitchen,,Kitchen,Küche,Where food is made
cookware,kitchen,Cookware,Kochgeschirr,
pans,cookware,Pans,Pfannen,
pots,cookware,Pots,Töpfe,
woks,pans,Woks,Woks,
cutlery,kitchen,Cutlery,Besteck,
knives,cutlery,Knives,Messer,
garden,,Garden,Garten,`;

/** Two servers on one database: the first keeps taxonomies in memory, and Postgres answers for the second. */
export function useServerPair() {
  const api = useServer();
  const withoutMemory = useServer({
    get DATABASE_URL() {
      return api.databaseUrl;
    },
    TAXOGRAFT_MAX_MEMORY_MB: "0",
  });
  return { api, withoutMemory };
}

/** One graph, worked on through one client. Concepts are named by their keys. */
export class Graph {
  constructor(
    readonly api,
    readonly key,
  ) {}

  static async create(api, csv = "", language = "en") {
    return new Graph(api, await api.createGraph(csv, language));
  }

  through(api) {
    return new Graph(api, this.key);
  }

  id(conceptKey) {
    return this.api.conceptId(this.key, conceptKey);
  }

  /** Runs a mutation that takes the graph's key, and returns its change. */
  async change(name, input) {
    return (await this.api.commit(name, { graph: this.key, ...input }, "change { id kind summary revision }")).change;
  }

  /** Runs a mutation of one concept, and returns its change. */
  async edit(name, conceptKey, input = {}) {
    return (await this.api.commit(name, { conceptId: await this.id(conceptKey), ...input }, "change { id }")).change;
  }

  async add(key, label, ...parentKeys) {
    const parentIds = await Promise.all(parentKeys.map((parentKey) => this.id(parentKey)));
    return this.change("createConcept", { key, label, parentIds });
  }

  release(name, options = {}) {
    return this.change("createRelease", { name, ...options });
  }

  publish(name) {
    return this.change("publishRelease", { name });
  }

  async undo({ id }) {
    return (await this.api.commit("undoChange", { changeId: id }, "change { id }")).change;
  }

  /** With no release, it reads the draft. */
  read(selection, release = undefined) {
    const query = `query ($key: String!, $release: String) { graph(key: $key, release: $release) { ${selection} } }`;
    return this.api.query(query, { key: this.key, release });
  }

  requestExport(options) {
    return this.api.http.get(`/graphs/${this.key}/export`).set(this.api.headers).query(options);
  }

  async export(options) {
    return (await this.requestExport(options).responseType("blob").expect(200)).body.toString();
  }

  /** The taxonomy in every format. */
  exports(options = {}) {
    return Promise.all(["csv", "paths", "turtle", "jsonld"].map((format) => this.export({ format, ...options })));
  }

  /** A new graph on the server of `api`, restored from this one's archive. */
  async copyTo(api) {
    const copy = await Graph.create(api);
    succeeded(await api.import(copy.key, await this.api.export(this.key, "archive"), { kind: "archive" }));
    return copy;
  }
}

const KEYS = "{ totalCount nodes { key } }";

/** All that a small taxonomy says and each way through it, without the ids, which differ in a release. */
export const WHOLE_TAXONOMY = `
  language revision conceptCount edgeCount
  attributes { name type choices inherited }
  relationTypes { name inverse }
  roots(includeDeprecated: true) ${KEYS}
  tree { concept { key } children { concept { key } children { concept { key } } } }
  concepts(includeDeprecated: true) {
    totalCount
    nodes {
      key slug label german: label(language: "de") labelLanguage definition synonyms deprecated childCount
      texts { kind language value }
      replacedBy { key }
      successor { key }
      parents ${KEYS}
      children ${KEYS}
      ancestors ${KEYS}
      descendants ${KEYS}
      paths { key }
      ownAttributes { name language value }
      attributes { name value inheritedFrom { key } }
      relations { nodes { type concept { key } } }
    }
  }`;
