// Needs PgBouncer, which Debian and conda-forge have, at PGBOUNCER or on the PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { GROCERIES } from "../support/groceries.js";

const deployment = useDeployment();

async function startPooler() {
  const url = new URL(deployment.url());
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const settings = join(deployment.folder, "pgbouncer.ini");
  writeFileSync(
    settings,
    `[databases]
postgres = host=127.0.0.1 port=${url.port} user=${url.username} password=${url.password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = session
default_pool_size = 90
`,
  );
  const asUser = process.getuid() === 0 ? ["--user", "nobody"] : [];
  const pooler = spawn(process.env.PGBOUNCER ?? "pgbouncer", [...asUser, settings]);
  onTestFinished(() => pooler.kill("SIGKILL"));
  await once(pooler, "spawn");
  let log = "";
  pooler.stderr.on("data", (text) => (log += text));
  await expect.poll(() => log).toContain("process up");
  return Object.assign(url, { port }).href;
}

it("works behind PgBouncer in session mode", async () => {
  const environment = { DATABASE_URL: await startPooler() };
  const [{ api }] = await Promise.all([deployment.server(environment), deployment.worker(environment)]);
  const graph = await api.createGraph(GROCERIES);
  await api.commit("createConcept", { graph, label: "toys" });
  expect((await api.graph(graph, 'search(text: "toy") { totalCount }')).search.totalCount).toBe(1);
  expect((await api.export(graph, "csv")).toString()).toContain("toys");
});
