import type { Principal } from "../access/permissions.js";
import type { Credit } from "../common/credit.js";
import type { Caller, Services } from "../suggestions/services.js";
import { Loaders } from "./loaders.js";

/** A client that has been let in. */
export interface Visitor extends Credit {
  principal: Principal;
}

export interface Context extends Caller, Visitor {
  load: Loaders;
}

export function createContext(services: Services, visitor: Visitor, signal: AbortSignal): Context {
  return { ...services, ...visitor, signal, load: new Loaders(services.db, services.reader) };
}
