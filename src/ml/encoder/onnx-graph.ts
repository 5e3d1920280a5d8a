import proto, { type onnx as Onnx } from "onnx-proto";

const { onnx } = proto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;
const FUSED_OPERATORS_DOMAIN = "com.microsoft";
/** The file format and the set of standard operators that came with ONNX 1.12. */
const IR_VERSION = 8;
const OPSET_VERSION = 17;

type Attribute = { int: number } | { float: number } | { ints: number[] };

export const INPUT = "input";
export const OUTPUT = "output";

/** Builds an ONNX model with float inputs and one float output. Values are referred to by name. */
export class OnnxGraph {
  readonly #nodes: Onnx.INodeProto[] = [];
  readonly #inputs = [INPUT];
  readonly #constants: Onnx.ITensorProto[] = [];

  /** An input beside the main one. */
  input(name: string): string {
    this.#inputs.push(name);
    return name;
  }

  constant(data: Float32Array | Int8Array | Uint8Array, shape: number[] = [data.length]): string {
    const name = `constant${this.#constants.length}`;
    const byteType = data instanceof Int8Array ? DataType.INT8 : DataType.UINT8;
    this.#constants.push({
      name,
      dims: shape,
      dataType: data instanceof Float32Array ? DataType.FLOAT : byteType,
      rawData: new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    });
    return name;
  }

  /** Adds an operator, and returns the name of its output. */
  op(type: string, inputs: string[], attributes: Record<string, Attribute> = {}, domain = ""): string {
    const name = `${type}${this.#nodes.length}`;
    const attribute = Object.entries(attributes).map(([key, value]) => ({ name: key, ...attributeValue(value) }));
    this.#nodes.push({ name, opType: type, domain, input: inputs, output: [name], attribute });
    return name;
  }

  /** One of ONNX Runtime's own fused operators. */
  fused(type: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.op(type, inputs, attributes, FUSED_OPERATORS_DOMAIN);
  }

  serialise(result: string): Uint8Array {
    const floats = (name: string): Onnx.IValueInfoProto => ({
      name,
      type: { tensorType: { elemType: DataType.FLOAT } },
    });
    return onnx.ModelProto.encode({
      irVersion: IR_VERSION,
      opsetImport: [{ version: OPSET_VERSION }, { domain: FUSED_OPERATORS_DOMAIN, version: 1 }],
      graph: {
        name: "taxograft",
        node: [...this.#nodes, { opType: "Identity", input: [result], output: [OUTPUT] }],
        initializer: this.#constants,
        input: this.#inputs.map(floats),
        output: [floats(OUTPUT)],
      },
    }).finish();
  }
}

function attributeValue(value: Attribute): Onnx.IAttributeProto {
  if ("int" in value) return { type: AttributeType.INT, i: value.int };
  if ("float" in value) return { type: AttributeType.FLOAT, f: value.float };
  return { type: AttributeType.INTS, ints: value.ints };
}
