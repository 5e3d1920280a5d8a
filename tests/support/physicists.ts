export const BOHR_TEXT = "In 1911 he went to England. There Bohr studied under Rutherford. He came home in 1912.";
export const SENTENCE = "There Bohr studied under Rutherford.";

const FACTS = `id key name description aliases externalIds concepts { nodes { key } } attributes { name value }
  relations(first: 100) { nodes { name entity { name } evidence { span { start text } } } }`;

/** Every entity of a graph by name, with each relation as "name other". */
export async function factsOf(api, graph) {
  const { entities } = await api.graph(graph, `entities { nodes { ${FACTS} } }`);
  return Object.fromEntries(
    entities.nodes.map(({ name, concepts, attributes, relations, ...entity }) => [
      name,
      {
        ...entity,
        concepts: concepts.nodes.map(({ key }) => key),
        attributes: Object.fromEntries(attributes.map((own) => [own.name, own.value])),
        relations: relations.nodes.map((own) => `${own.name} ${own.entity.name}`),
        evidence: relations.nodes.flatMap(({ evidence }) => evidence?.span ?? []),
      },
    ]),
  );
}

/** A graph with three entities, two relation types and one document. */
export async function physicists(api) {
  const graph = await api.createGraph("id,label\nphysicist,Physicists\ndane,Danes\ncity,Cities");
  const declare = (type) => api.commit("declareRelationType", { graph, holder: "ENTITY", ...type });
  await declare({ name: "studiedUnder", inverse: "taught" });
  await declare({ name: "workedWith" });
  const create = async (input) => (await api.commit("createEntity", { graph, ...input }, "entity { id }")).entity.id;
  const bohr = await create({ name: "Niels Bohr", key: "nb", aliases: ["Bohr"], externalIds: ["wikidata:Q7085"] });
  const rutherford = await create({ name: "Ernest Rutherford", aliases: ["Rutherford"] });
  const heisenberg = await create({ name: "Werner Heisenberg", aliases: ["Heisenberg"] });
  await api.importLines(graph, "documents", [{ id: "life", text: BOHR_TEXT }]);
  const [{ id: documentId }] = (await api.graph(graph, "documents { nodes { id } }")).documents.nodes;
  const start = BOHR_TEXT.indexOf(SENTENCE);
  return { graph, bohr, rutherford, heisenberg, evidence: { documentId, start, end: start + SENTENCE.length } };
}
