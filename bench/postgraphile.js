// PostGraphile 5 on the database at DATABASE_URL, as its documentation sets it up for production. Sends its port to the parent.
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";

// PostGraphile needs this of Node 22.
Promise.withResolvers ??= () => {
  const settlers = {};
  return { promise: new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject })), ...settlers };
};

const instance = postgraphile({
  extends: [PostGraphileAmberPreset],
  pgServices: [makePgService({ connectionString: process.env.DATABASE_URL, schemas: ["rival"], pubsub: false })],
});
const server = createServer();
await instance.createServ(grafserv).addTo(server);
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
