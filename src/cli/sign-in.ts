// How the owner gets into the console and GraphiQL.
import { obtainOwnerKey, type OwnerKey, ownerKeyAtStart } from "../access/owner-key.js";
import type { Config } from "../server/config.js";
import { type RunningServer, urlOf } from "../server/listener.js";
import { openServices } from "../server/services.js";
import { Teardown } from "../server/teardown.js";
import { runningServer } from "./connect.js";

/** A browser sends what follows `#` to no server, so the key is in no access log and no referrer. */
function linksTo(url: string, key?: OwnerKey): string {
  const [consolePath, fragment] = key ? ["/", `#key=${key.secret}`] : ["", ""];
  return `  Console   ${url}${consolePath}${fragment}\n  GraphiQL  ${url}/graphiql${fragment}`;
}

/** The lines of a server's greeting that lead in. The first start makes the owner's key here. */
export async function waysIn({ config, services, url }: RunningServer): Promise<string> {
  if (config.isOpen) return linksTo(url);
  const key = await ownerKeyAtStart(services.db, config.home, config.oidc !== undefined);
  // Output that goes to no terminal is a log, which is kept, and which others read.
  if (key && process.stdout.isTTY) return linksTo(url, key);
  const advice = "  Sign in   with a key, or with the links that `npx taxograft keys owner --links` prints";
  return [linksTo(url), advice, ...(key ? [`  Key       ${key.file}`] : [])].join("\n");
}

/** It takes access to the database, and no key, so it also helps an owner who has none. */
export async function printOwnerKey(
  config: Config,
  flags: { links?: boolean; renew?: boolean; json?: boolean },
): Promise<void> {
  const teardown = new Teardown();
  try {
    const { db } = await openServices(config, teardown);
    const key = await obtainOwnerKey(db, config.home, flags);
    const url = (await runningServer(config))?.url ?? urlOf({ address: config.host, port: config.port });
    if (flags.json) console.log(JSON.stringify(key, null, 2));
    else console.log(flags.links ? linksTo(url, key) : key.secret);
  } finally {
    await teardown.run();
  }
}
