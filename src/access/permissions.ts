import { quoted, Refusal } from "../common/refusal.js";
import type { ApiKey, Role } from "../db/database.js";

const ROLES: Role[] = ["READER", "EDITOR", "ADMIN"];

/** Who is asking. Null stands for the machine's owner, who needs no key and may do anything. */
export type Principal = ApiKey | null;

export function requireRole(key: Principal, role: Role, action: string): void {
  if (key && ROLES.indexOf(key.role) < ROLES.indexOf(role)) {
    const [needed, held] = [role, key.role].map((name) => name.toLowerCase());
    throw new Refusal("FORBIDDEN", `${action} needs the role ${needed}, and the key ${quoted(key.name)} has ${held}.`);
  }
}

/** `graph` is the key of the graph concerned, or null for what concerns the whole server. */
export function requireScope(key: Principal, graph: string | null): void {
  if (key?.graph != null && key.graph !== graph)
    throw new Refusal("FORBIDDEN", `The key ${quoted(key.name)} is for the graph ${quoted(key.graph)} only.`);
}
