// Prints the SQL that takes a database from one Prisma schema to prisma/schema.prisma, as the start of a migration:
//   node scripts/schema-sql.js <(git show HEAD:prisma/schema.prisma)
// With no argument it starts from nothing. Unlike `prisma migrate diff`, it needs no downloaded engine.
import { readFileSync } from "node:fs";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";

const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm")));
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": engine });
engine.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const schema = (path) => ({
  tag: "schemaDatamodel",
  files: [{ path: "schema.prisma", content: readFileSync(path, "utf8") }],
});
const to = schema(new URL("../prisma/schema.prisma", import.meta.url));
const from = process.argv[2] ? schema(process.argv[2]) : { tag: "empty" };

// Comparing two schemas reads no database, but the engine insists on an adapter.
const answer = (value) => ({ ok: true, value, map: (next) => answer(next(value)), flatMap: (next) => next(value) });
const connection = {
  provider: "postgres",
  adapterName: "none",
  getConnectionInfo: () => answer({ supportsRelationJoins: true }),
  queryRaw: async () => answer({ columnNames: [], columnTypes: [], rows: [] }),
  executeRaw: async () => answer(0),
  executeScript: async () => answer(),
  startTransaction: async () => answer(),
  dispose: async () => answer(),
};
const adapter = {
  ...connection,
  connect: async () => answer(connection),
  connectToShadowDb: async () => answer(connection),
};
const schemaEngine = await engine.SchemaEngine.new(
  { datamodels: [["schema.prisma", to.files[0].content]] },
  () => {},
  adapter,
);
const { stdout } = await schemaEngine.diff({
  from,
  to,
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});
process.stdout.write(stdout);
