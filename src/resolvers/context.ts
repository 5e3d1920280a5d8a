import type { Caller, Services } from "../suggestions/services.js";
import { Loaders } from "./loaders.js";

export interface Context extends Caller {
  load: Loaders;
}

export function createContext(services: Services, actor: string | null, signal: AbortSignal): Context {
  return { ...services, actor, signal, load: new Loaders(services.db) };
}
