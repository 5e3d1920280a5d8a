import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { Refusal } from "../common/refusal.js";
import type { Hub } from "../ml/encoder/checkpoint.js";
import type { PretrainedChoices } from "../models/pretrained.js";

export interface Config {
  port: number;
  home: string;
  databaseUrl?: string;
  sample: boolean;
  hub: Hub;
  pretrained: PretrainedChoices;
}

/** A name on the hub, or a path to a folder, which starts with a dot unless it is absolute. */
const modelName = z
  .string()
  .transform((name) => (name.startsWith(".") ? resolve(name) : name))
  .optional();

const Environment = z.object({
  PORT: z.coerce.number().int().min(0).max(65535).default(4000),
  DATABASE_URL: z.string().optional(),
  // Under root, Postgres runs as another user, who cannot enter root's home.
  TAXOGRAFT_HOME: z.string().default(process.getuid?.() === 0 ? "/var/lib/taxograft" : join(homedir(), ".taxograft")),
  TAXOGRAFT_SAMPLE: z.stringbool().default(true),
  TAXOGRAFT_MODEL_CACHE: z.string().default(join(homedir(), ".cache", "taxograft", "models")),
  TAXOGRAFT_ENCODER: modelName,
  TAXOGRAFT_STRONG_ENCODER: modelName,
  TAXOGRAFT_READER: modelName,
  TAXOGRAFT_MASKED_MODEL: modelName,
  HF_ENDPOINT: z.url().default("https://huggingface.co"),
  HF_TOKEN: z.string().optional(),
});

export function readConfig(environment: NodeJS.ProcessEnv): Config {
  const parsed = Environment.safeParse(Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `The setting ${path.join()} is wrong. ${message}.`);
    throw new Refusal("INVALID", faults.join("\n"));
  }
  const env = parsed.data;
  return {
    port: env.PORT,
    home: resolve(env.TAXOGRAFT_HOME),
    databaseUrl: env.DATABASE_URL,
    sample: env.TAXOGRAFT_SAMPLE,
    hub: { url: env.HF_ENDPOINT.replace(/\/$/, ""), token: env.HF_TOKEN, cache: resolve(env.TAXOGRAFT_MODEL_CACHE) },
    pretrained: {
      encoder: env.TAXOGRAFT_ENCODER,
      strongEncoder: env.TAXOGRAFT_STRONG_ENCODER,
      reader: env.TAXOGRAFT_READER,
      maskedModel: env.TAXOGRAFT_MASKED_MODEL,
    },
  };
}
