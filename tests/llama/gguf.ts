// Writes SmolLM2's checkpoint in llama.cpp's format, as its convert_hf_to_gguf.py does. That script needs PyTorch.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "../../src/common/collections.js";
import { CHECKPOINT_FILES } from "../../src/ml/hub/model-files.js";

const VERSION = 3;
const ALIGNMENT = 32;
const VALUE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TENSOR = { float32: 0, bfloat16: 30 };
const TOKEN = { normal: 1, control: 3 };
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  "model.layers": "blk",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const ENCODERS = { uint32, int32: uint32, float32, string };
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

export function writeGguf(folder, path) {
  const read = (file) => readFileSync(join(folder, file));
  const config = JSON.parse(read(CHECKPOINT_FILES.config));
  const settings = settingsOf(config, JSON.parse(read(CHECKPOINT_FILES.tokenizer)));
  const tensors = tensorsOf(read(CHECKPOINT_FILES.weights), config.hidden_size / config.num_attention_heads);
  const header = [Buffer.from("GGUF"), uint32(VERSION), uint64(tensors.length), uint64(settings.length), ...settings];
  let offset = 0;
  for (const { name, shape, type, data } of tensors) {
    header.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64), uint32(type), uint64(offset));
    offset += data.length;
  }
  writeFileSync(`${path}.partial`, Buffer.concat([padded(Buffer.concat(header)), ...tensors.map(({ data }) => data)]));
  renameSync(`${path}.partial`, path);
}

function setting(key, type, value) {
  const encoded = Array.isArray(value)
    ? [uint32(VALUE.array), uint32(VALUE[type]), uint64(value.length), Buffer.concat(value.map(ENCODERS[type]))]
    : [uint32(VALUE[type]), ENCODERS[type](value)];
  return Buffer.concat([string(key), ...encoded]);
}

function settingsOf(config, { model: { vocab, merges }, added_tokens: added }) {
  const tokens = Object.keys(vocab).sort((a, b) => vocab[a] - vocab[b]);
  const types = tokens.map((token) => (added.some(({ content }) => content === token) ? TOKEN.control : TOKEN.normal));
  return [
    setting("general.architecture", "string", "llama"),
    setting("llama.block_count", "uint32", config.num_hidden_layers),
    setting("llama.context_length", "uint32", config.max_position_embeddings),
    setting("llama.embedding_length", "uint32", config.hidden_size),
    setting("llama.feed_forward_length", "uint32", config.intermediate_size),
    setting("llama.attention.head_count", "uint32", config.num_attention_heads),
    setting("llama.attention.head_count_kv", "uint32", config.num_key_value_heads),
    setting("llama.attention.layer_norm_rms_epsilon", "float32", config.rms_norm_eps),
    setting("llama.rope.freq_base", "float32", config.rope_theta),
    setting("tokenizer.ggml.model", "string", "gpt2"),
    setting("tokenizer.ggml.pre", "string", "smollm"),
    setting("tokenizer.ggml.tokens", "string", tokens),
    setting("tokenizer.ggml.token_type", "int32", types),
    setting("tokenizer.ggml.merges", "string", merges),
    setting("tokenizer.ggml.bos_token_id", "uint32", config.bos_token_id),
    setting("tokenizer.ggml.eos_token_id", "uint32", config.eos_token_id),
  ];
}

function tensorsOf(file, headSize) {
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: _, ...entries } = JSON.parse(file.subarray(8, start));
  return Object.entries(entries).map(([original, { shape, data_offsets: offsets }]) => {
    const name = Object.entries(NAMES).reduce((text, [from, to]) => text.replace(from, to), original);
    const data = file.subarray(start + offsets[0], start + offsets[1]);
    if (shape.length === 1) return { name, shape, type: TENSOR.float32, data: padded(widened(data)) };
    const rows = /attn_[qk]/.test(name) ? interleaved(data, shape[0], headSize) : data;
    return { name, shape, type: TENSOR.bfloat16, data: padded(rows) };
  });
}

/** A bfloat16 is the upper half of a float32. */
function widened(data) {
  return Buffer.concat(range(data.length / 2).map((place) => uint32(data.readUInt16LE(2 * place) << 16)));
}

/** Rotary positions turn pairs of a head's rows. The checkpoint pairs its two halves, and llama.cpp neighbours. */
function interleaved(data, rowCount, headSize) {
  const rowBytes = data.length / rowCount;
  return Buffer.concat(
    range(rowCount).map((row) => {
      const place = row % headSize;
      const source = row - place + (place % 2) * (headSize / 2) + (place >> 1);
      return data.subarray(source * rowBytes, (source + 1) * rowBytes);
    }),
  );
}
