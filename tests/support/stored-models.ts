import { FORMAT_VERSIONS } from "../../src/ml/trained-model.js";
import { saveModel } from "../../src/models/store.js";

/** Stores a version that has no real weights, which spares a test the training. Returns the row's id. */
export async function storeModel(
  { services: { db } },
  graph,
  kind = "PARENT_RANKER",
  formatVersion = FORMAT_VERSIONS[kind],
  settings = {},
) {
  const { id: graphId, language } = await db.graph.findUniqueOrThrow({ where: { key: graph } });
  const encoder = "sentence-transformers/all-MiniLM-L6-v2";
  const manifest = { formatVersion, encoder, backend: "wasm", settings, validation: {} };
  const about = { graphId, kind, graphRevision: 0, language };
  return (await saveModel(db, about, { manifest, parts: { weights: Buffer.from("0") } })).id;
}
