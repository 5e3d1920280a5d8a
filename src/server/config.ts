import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { comparableGroup, pairsIn } from "../access/group-names.js";
import { ROLES } from "../access/permissions.js";
import type { OidcSettings } from "../access/tokens.js";
import { Refusal } from "../common/refusal.js";
import type { LlmSettings } from "../llm/chat-server.js";
import type { Hub } from "../ml/hub/hub.js";
import type { PretrainedChoices } from "../models/pretrained.js";

export interface Limits {
  /** Of one operation. */
  depth: number;
  /** Of one operation, as `checkCost` counts it. */
  cost: number;
  messageBytes: number;
  answerBytes: number;
  operationsPerSocket: number;
  socketsPerKey: number;
  requestsPerMinute: number;
  publicRequestsPerMinute: number;
  /** For the taxonomies that are kept in memory. */
  memoryBytes: number;
  /** How many of a graph's calls may wait for one kind of model. */
  modelQueue: number;
  parserMegabytes: number;
}

export interface Config {
  host: string;
  port: number;
  /** Whether local callers need no key, until one is made. */
  isOpen: boolean;
  /** Unset, pages on any port of localhost may call the API. */
  origins?: string[];
  /** How many proxies stand before the server, whose word on a caller's address is taken. */
  proxies: number;
  /** Whether `Accept-Language` chooses the language of texts. */
  acceptsLanguage: boolean;
  oidc?: OidcSettings;
  webhooks: { allowsPrivate: boolean };
  limits: Limits;
  logLevel?: string;
  /** The API key that commands send. */
  key?: string;
  home: string;
  databaseUrl?: string;
  sample: boolean;
  hub: Hub;
  pretrained: PretrainedChoices;
  llm?: LlmSettings;
}

/** A name on the hub, or a path to a folder, which starts with a dot unless it is absolute. */
const modelName = z
  .string()
  .transform((name) => (name.startsWith(".") ? resolve(name) : name))
  .optional();

const origins = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(z.url({ protocol: /^https?$/, error: "Give origins such as https://app.example.com" })))
  .transform((urls) => urls.map((url) => new URL(url).origin));

/** The two sides of `ops=admin`. Undefined for anything else. */
function sidesOf(pair: string): string[] | undefined {
  const match = /^(.+)=(.+)$/.exec(pair);
  return match ? [comparableGroup(match[1].trim()), match[2].trim()] : undefined;
}

/** Such as `taxonomists=editor,ops=admin`. */
const roleMapping = z
  .string()
  .transform((list) => pairsIn(list).map(sidesOf))
  .pipe(z.array(z.tuple([z.string(), z.string().toUpperCase().pipe(z.enum(ROLES))], "Give pairs such as ops=admin")))
  .transform((pairs) => new Map(pairs));

const VISIBLE_ASCII = /^[!-~]+$/;
const MEGABYTE = 2 ** 20;

const limit = z.coerce.number().int().min(1);

const Environment = z.object({
  TAXOGRAFT_HOST: z.string().default("127.0.0.1"),
  TAXOGRAFT_OPEN: z.stringbool().default(false),
  TAXOGRAFT_ORIGINS: origins.optional(),
  TAXOGRAFT_KEY: z.string().trim().regex(VISIBLE_ASCII, "It is not an API key").optional(),
  TAXOGRAFT_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).optional(),
  TAXOGRAFT_MAX_DEPTH: limit.max(100).default(20),
  TAXOGRAFT_MAX_COST: limit.default(1_000_000),
  TAXOGRAFT_MAX_MESSAGE_MB: limit.max(256).default(8),
  TAXOGRAFT_MAX_ANSWER_MB: limit.max(256).default(64),
  TAXOGRAFT_MAX_SUBSCRIPTIONS: limit.default(100),
  TAXOGRAFT_MAX_SOCKETS: limit.default(1000),
  TAXOGRAFT_MAX_REQUESTS_PER_MINUTE: limit.default(6000),
  TAXOGRAFT_MAX_PUBLIC_REQUESTS_PER_MINUTE: limit.default(600),
  TAXOGRAFT_MAX_MEMORY_MB: z.coerce.number().int().min(0).default(512),
  TAXOGRAFT_PROXIES: z.coerce.number().int().min(0).default(0),
  TAXOGRAFT_ACCEPT_LANGUAGE: z.stringbool().default(true),
  TAXOGRAFT_PRIVATE_WEBHOOKS: z.stringbool().default(false),
  TAXOGRAFT_OIDC_ISSUER: z.url({ protocol: /^https?$/ }).optional(),
  TAXOGRAFT_OIDC_AUDIENCE: z.string().optional(),
  TAXOGRAFT_OIDC_ROLE_CLAIM: z.string().default("roles"),
  TAXOGRAFT_OIDC_ROLES: roleMapping.prefault("viewer=viewer,reader=reader,editor=editor,admin=admin"),
  TAXOGRAFT_MAX_MODEL_QUEUE: limit.default(64),
  TAXOGRAFT_MAX_PARSER_MB: limit.min(64).default(2048),
  PORT: z.coerce.number().int().min(0).max(65535).default(4000),
  DATABASE_URL: z.string().optional(),
  // Under root, Postgres runs as another user, who cannot enter root's home.
  TAXOGRAFT_HOME: z.string().default(process.getuid?.() === 0 ? "/var/lib/taxograft" : join(homedir(), ".taxograft")),
  TAXOGRAFT_SAMPLE: z.stringbool().default(true),
  TAXOGRAFT_LEXICON: z.stringbool().default(true),
  TAXOGRAFT_MODEL_CACHE: z.string().optional(),
  TAXOGRAFT_ENCODER: modelName,
  TAXOGRAFT_STRONG_ENCODER: modelName,
  TAXOGRAFT_READER: modelName,
  TAXOGRAFT_MASKED_MODEL: modelName,
  TAXOGRAFT_NAME_MODEL: modelName,
  TAXOGRAFT_LLM_URL: z
    .url({ protocol: /^https?$/, error: "Give an address such as http://localhost:11434/v1" })
    .refine((url) => !URL.parse(url)?.username && !URL.parse(url)?.password, "Put the key in TAXOGRAFT_LLM_KEY")
    .refine((url) => !/[?#]/.test(url), "Leave out the ? or # and what follows it")
    .transform((url) => url.replace(/(\/chat\/completions)?\/?$/, ""))
    .optional(),
  TAXOGRAFT_LLM_MODEL: z.string().trim().optional(),
  TAXOGRAFT_LLM_KEY: z.string().trim().regex(VISIBLE_ASCII, "It is not an API key").optional(),
  TAXOGRAFT_LLM_CONCURRENCY: limit.max(256).default(8),
  TAXOGRAFT_LLM_TIMEOUT_SECONDS: z.coerce.number().positive().max(300).default(120),
  TAXOGRAFT_LLM_MAX_REQUESTS: limit.default(5000),
  HF_ENDPOINT: z.url().default("https://huggingface.co"),
  HF_TOKEN: z.string().optional(),
  HF_HOME: z.string().optional(),
  HF_HUB_CACHE: z.string().optional(),
  // As Hugging Face's own tools read it: any other value means no.
  HF_HUB_OFFLINE: z
    .string()
    .transform((value) => /^(1|on|yes|true)$/i.test(value))
    .optional(),
});

export function readConfig(environment: NodeJS.ProcessEnv): Config {
  // An empty variable counts as unset.
  const given = Object.entries(environment).filter(([, value]) => value);
  const parsed = Environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      ({ path, message }) => `The setting ${String(path[0])} is wrong. ${message}.`,
    );
    throw new Refusal("INVALID", faults.join("\n"));
  }
  const env = parsed.data;
  return {
    host: env.TAXOGRAFT_HOST,
    port: env.PORT,
    isOpen: env.TAXOGRAFT_OPEN,
    origins: env.TAXOGRAFT_ORIGINS,
    proxies: env.TAXOGRAFT_PROXIES,
    acceptsLanguage: env.TAXOGRAFT_ACCEPT_LANGUAGE,
    oidc: oidcOf(env),
    webhooks: { allowsPrivate: env.TAXOGRAFT_PRIVATE_WEBHOOKS },
    limits: {
      depth: env.TAXOGRAFT_MAX_DEPTH,
      cost: env.TAXOGRAFT_MAX_COST,
      messageBytes: env.TAXOGRAFT_MAX_MESSAGE_MB * MEGABYTE,
      answerBytes: env.TAXOGRAFT_MAX_ANSWER_MB * MEGABYTE,
      operationsPerSocket: env.TAXOGRAFT_MAX_SUBSCRIPTIONS,
      socketsPerKey: env.TAXOGRAFT_MAX_SOCKETS,
      requestsPerMinute: env.TAXOGRAFT_MAX_REQUESTS_PER_MINUTE,
      publicRequestsPerMinute: env.TAXOGRAFT_MAX_PUBLIC_REQUESTS_PER_MINUTE,
      memoryBytes: env.TAXOGRAFT_MAX_MEMORY_MB * MEGABYTE,
      modelQueue: env.TAXOGRAFT_MAX_MODEL_QUEUE,
      parserMegabytes: env.TAXOGRAFT_MAX_PARSER_MB,
    },
    key: env.TAXOGRAFT_KEY,
    logLevel: env.TAXOGRAFT_LOG_LEVEL,
    home: resolve(env.TAXOGRAFT_HOME),
    databaseUrl: env.DATABASE_URL,
    sample: env.TAXOGRAFT_SAMPLE,
    hub: hubOf(env),
    pretrained: {
      encoder: env.TAXOGRAFT_ENCODER,
      strongEncoder: env.TAXOGRAFT_STRONG_ENCODER,
      reader: env.TAXOGRAFT_READER,
      maskedModel: env.TAXOGRAFT_MASKED_MODEL,
      nameModel: env.TAXOGRAFT_NAME_MODEL,
      lexicon: env.TAXOGRAFT_LEXICON,
    },
    llm: llmOf(env),
  };
}

function llmOf(env: z.output<typeof Environment>): LlmSettings | undefined {
  const { TAXOGRAFT_LLM_URL: url, TAXOGRAFT_LLM_MODEL: model } = env;
  if (!url && !model) return undefined;
  if (!url || !model)
    throw new Refusal("INVALID", "The settings TAXOGRAFT_LLM_URL and TAXOGRAFT_LLM_MODEL go together.");
  return {
    url,
    model,
    key: env.TAXOGRAFT_LLM_KEY,
    concurrency: env.TAXOGRAFT_LLM_CONCURRENCY,
    timeoutSeconds: env.TAXOGRAFT_LLM_TIMEOUT_SECONDS,
    maxRequests: env.TAXOGRAFT_LLM_MAX_REQUESTS,
  };
}

function oidcOf(env: z.output<typeof Environment>): OidcSettings | undefined {
  const { TAXOGRAFT_OIDC_ISSUER: issuer, TAXOGRAFT_OIDC_AUDIENCE: audience } = env;
  if (issuer && audience)
    return { issuer, audience, roleClaim: env.TAXOGRAFT_OIDC_ROLE_CLAIM, roles: env.TAXOGRAFT_OIDC_ROLES };
  if (issuer ?? audience)
    throw new Refusal("INVALID", "The settings TAXOGRAFT_OIDC_ISSUER and TAXOGRAFT_OIDC_AUDIENCE go together.");
  return undefined;
}

function hubOf(env: z.output<typeof Environment>): Hub {
  const usualCache = join(homedir(), ".cache", "taxograft", "models");
  return {
    url: env.HF_ENDPOINT.replace(/\/$/, ""),
    token: env.HF_TOKEN,
    offline: env.HF_HUB_OFFLINE,
    cache: resolve(env.TAXOGRAFT_MODEL_CACHE ?? (env.HF_HOME ? join(env.HF_HOME, "taxograft") : usualCache)),
    sharedCache: resolve(env.HF_HUB_CACHE ?? join(env.HF_HOME ?? join(homedir(), ".cache", "huggingface"), "hub")),
  };
}
