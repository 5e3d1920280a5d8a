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

/** Rows hold more than a query asks for, so a request may read more than it may answer. */
const READ_PER_ANSWER_BYTE = 2;

export function createContext(services: Services, visitor: Visitor, signal: AbortSignal, answerBytes: number): Context {
  const load = new Loaders(services.db, services.reader, READ_PER_ANSWER_BYTE * answerBytes);
  return { ...services, ...visitor, signal, load };
}
