// How a sentence encoder makes one vector of its tokens' vectors.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, Refusal } from "../../common/refusal.js";
import { POOLING_FILES } from "../hub/model-files.js";
import { readJsonPart, type TrainedModel } from "../trained-model.js";
import { meanDirection, normalise } from "../vectors.js";

/** By the names that sentence-transformers gives them. Each gives a vector of length 1. */
export const POOLINGS = {
  mean: meanDirection,
  cls: (states) => normalise(states[0].slice()),
  lasttoken: (states) => normalise(states[states.length - 1].slice()),
  max: (states) => normalise(states[0].map((_, column) => Math.max(...states.map((state) => state[column])))),
} satisfies Record<string, (states: Float32Array[]) => Float32Array>;

export type Pooling = keyof typeof POOLINGS;

const KNOWN_MODULES = ["Transformer", "Pooling", "Normalize"];
const Modules = z.array(z.object({ type: z.string() }));
const PoolingConfig = z.record(z.string(), z.unknown());

/** The model's own pooling. One that names none is pooled by the mean, as sentence-transformers does. */
export function poolingOf(folder: string): Pooling {
  try {
    return readPooling(folder);
  } catch (error) {
    throw new Refusal("MODEL_UNAVAILABLE", `The model in ${folder} cannot be the encoder: ${messageOf(error)}.`);
  }
}

/** A version that holds its own vectors was trained on the pooling that it names, or on the mean if it names none. */
export function storedPooling(parts: TrainedModel["parts"] = {}): Pooling | undefined {
  if (!("vectors/values" in parts)) return undefined;
  return "vectors/pooling" in parts ? (readJsonPart(parts["vectors/pooling"]) as Pooling) : "mean";
}

function readPooling(folder: string): Pooling {
  const read = (file: string): unknown =>
    existsSync(join(folder, file)) ? JSON.parse(readFileSync(join(folder, file), "utf8")) : undefined;
  const modules = Modules.parse(read(POOLING_FILES.modules) ?? []).map(({ type }) => type.replace(/.*\./, ""));
  const unknown = modules.find((name) => !KNOWN_MODULES.includes(name));
  if (unknown) throw new Error(`it has a ${unknown} module, and only ${KNOWN_MODULES.join(", ")} are supported`);

  const config = PoolingConfig.optional().parse(read(POOLING_FILES.pooling));
  if (!config && modules.includes("Pooling")) throw new Error(`it lacks ${POOLING_FILES.pooling}`);
  const mode = config ? modesOf(config).join(" and ") : "mean";
  // Dividing the sum by another number gives the same direction.
  if (mode === "mean_sqrt_len") return "mean";
  if (Object.hasOwn(POOLINGS, mode)) return mode as Pooling;
  throw new Error(`it pools by ${mode || "nothing"}, and only one of ${Object.keys(POOLINGS).join(", ")} is supported`);
}

/** They are given by name, or as flags such as `pooling_mode_cls_token`. */
function modesOf(config: Record<string, unknown>): string[] {
  const flagged = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key] === true);
  const modes = config.pooling_mode ? [config.pooling_mode].flat().map(String) : flagged;
  return modes.map((mode) => mode.replace("pooling_mode_", "").replace(/_tokens?$/, ""));
}
