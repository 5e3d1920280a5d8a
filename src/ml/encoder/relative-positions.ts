// MPNet adds to every attention score a learnt bias for how far apart the two tokens are.
import type { Weight } from "./safetensors.js";

export const RELATIVE_BIAS = "encoder.relative_attention_bias.weight";
const MAX_DISTANCE = 128;

/**
 * From the table [buckets, heads] to [1, heads, tokens, tokens]. Half of the buckets are for each direction. Of those,
 * half hold one short distance each, and the rest hold ranges that widen logarithmically up to `MAX_DISTANCE`.
 */
export function attentionBias({ data, shape: [buckets, heads] }: Weight, tokens: number): Weight {
  const perDirection = buckets / 2;
  const exact = buckets / 4;
  const bias = new Float32Array(heads * tokens * tokens);
  for (let from = 0; from < tokens; from++) {
    for (let to = 0; to < tokens; to++) {
      const distance = Math.abs(to - from);
      const far = exact + Math.floor((exact * Math.log2(distance / exact)) / Math.log2(MAX_DISTANCE / exact));
      const withinDirection = distance < exact ? distance : Math.min(perDirection - 1, far);
      const bucket = (to > from ? perDirection : 0) + withinDirection;
      for (let head = 0; head < heads; head++) bias[(head * tokens + from) * tokens + to] = data[bucket * heads + head];
    }
  }
  return { data: bias, shape: [1, heads, tokens, tokens] };
}
