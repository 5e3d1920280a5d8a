import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { quoted, Refusal } from "../common/refusal.js";
import type { Queryable } from "../db/database.js";
import { sharedSetting } from "../db/settings.js";
import type { Proposal, Proposed } from "./proposal.js";

/** The first part of an id, which is `format.content.signature`. */
const FORMAT = "s1";
/** In base64url characters: 132 bits. */
const SIGNATURE_LENGTH = 22;

/** Queries write nothing, so a suggestion's id carries the whole proposal, signed. Any server can then act on it. */
export class SuggestionIds {
  private constructor(private readonly secret: string) {}

  static async load(db: Queryable): Promise<SuggestionIds> {
    return new SuggestionIds(await sharedSetting(db, "suggestion-secret", randomBytes(32).toString("base64url")));
  }

  idOf({ graphId, modelId, proposal }: Proposed): string {
    const content = JSON.stringify([graphId, modelId, proposal], withSortedFields);
    return this.#signed(Buffer.from(content).toString("base64url"));
  }

  read(id: string): Proposed | Refusal {
    const content = id.split(".").at(1) ?? "";
    const given = Buffer.from(id);
    const expected = Buffer.from(this.#signed(content));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return new Refusal("NOT_FOUND", `${quoted(id)} is not the id of a suggestion made by this deployment.`);
    }
    const json = Buffer.from(content, "base64url").toString();
    const [graphId, modelId, proposal] = JSON.parse(json) as [number, number | null, Proposal];
    return { graphId, modelId, proposal };
  }

  #signed(content: string): string {
    const signature = createHmac("sha256", this.secret).update(`${FORMAT}.${content}`).digest("base64url");
    return `${FORMAT}.${content}.${signature.slice(0, SIGNATURE_LENGTH)}`;
  }
}

/** A proposal read back from Postgres has its fields in another order, and must keep its id. */
function withSortedFields(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
