// Whatever becomes of a new model, the old one serves.
import { cpSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, it, onTestFinished } from "vitest";
import { readConfig } from "../../src/server/config.js";
import { useDeployment } from "../support/deployment.js";
import { GROCERIES } from "../support/groceries.js";

const deployment = useDeployment();
const TRAINING = { parentRanker: { maxEpochs: 1, reranker: false } };
let api, graph;

async function trainOn(environment) {
  const worker = await deployment.worker(environment);
  graph ??= await api.createGraph(GROCERIES);
  return api.ended(await api.startTraining(graph, "PARENT_RANKER", TRAINING)).finally(worker.stop);
}

function damagedEncoder(name, damage) {
  const folder = join(deployment.folder, name);
  cpSync(join(readConfig(process.env).hub.cache, "sentence-transformers/all-MiniLM-L6-v2"), folder, {
    recursive: true,
  });
  damage(join(folder, "model.safetensors"));
  return { TAXOGRAFT_ENCODER: folder };
}

beforeAll(async () => {
  ({ api } = await deployment.server());
  await trainOn();
});

afterEach(async () => {
  const { model, suggestions } = await api.ask(
    "suggestParents",
    { graph, label: "kiwi" },
    "model { version } suggestions { id }",
  );
  expect([model.version, suggestions.length]).toEqual([1, 5]);
  await deployment.expectNoJobLeft();
});

it("a disk that fills while the model is saved", async () => {
  // Postgres's own error for it, since filling a real disk needs the right to mount one.
  await deployment.query(`
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$;
    CREATE TRIGGER no_room BEFORE INSERT ON model_chunks FOR EACH ROW WHEN (NEW.part = 'fingerprints') EXECUTE FUNCTION no_room()`);
  onTestFinished(() => deployment.query("DROP FUNCTION no_room CASCADE"));
  expect(await trainOn()).toMatchObject({ status: "FAILED", error: expect.stringContaining("disk is full") });
  expect(await deployment.query("SELECT FROM models")).toHaveLength(1);
});

it("pretrained weights that are cut short", async () => {
  const job = await trainOn(damagedEncoder("short", (file) => truncateSync(file, 1_000_000)));
  expect(job).toMatchObject({ status: "FAILED", error: expect.stringContaining("cannot be loaded") });
});

it("pretrained weights that hold NaN", async () => {
  const withNaNs = (file) => {
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(0xff, bytes.length - 20_000_000));
  };
  expect(await trainOn(damagedEncoder("nan", withNaNs))).toMatchObject({
    status: "FAILED",
    error: expect.stringContaining("NaN"),
  });
});

it("a loss that becomes NaN", async () => {
  const job = await trainOn({ NODE_OPTIONS: `--import ${new URL("diverging.js", import.meta.url)}` });
  expect(job).toMatchObject({ status: "FAILED", error: expect.stringContaining("Training diverged") });
});

it("stored weights that rot", async () => {
  expect((await trainOn()).model.version).toBe(2);
  await deployment.query(`
    UPDATE model_chunks SET bytes = set_byte(bytes, 0, 255 - get_byte(bytes, 0))
    WHERE part LIKE 'taxoexpan%' AND model_id = (SELECT max(id) FROM models)`);
});
