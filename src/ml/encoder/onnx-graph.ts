import proto, { type onnx as Onnx } from "onnx-proto";

const { onnx } = proto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;
const MICROSOFT = "com.microsoft";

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

  op(type: string, inputs: string[], attributes: Record<string, Attribute> = {}, domain = ""): string {
    const name = `${type}${this.#nodes.length}`;
    const attribute = Object.entries(attributes).map(([key, value]) => ({ name: key, ...attributeValue(value) }));
    this.#nodes.push({ name, opType: type, domain, input: inputs, output: [name], attribute });
    return name;
  }

  /** One of ONNX Runtime's own fused operators. */
  fused(type: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.op(type, inputs, attributes, MICROSOFT);
  }

  serialise(result: string): Uint8Array {
    const floats = (name: string): Onnx.IValueInfoProto => ({
      name,
      type: { tensorType: { elemType: DataType.FLOAT } },
    });
    return onnx.ModelProto.encode({
      irVersion: 8,
      opsetImport: [{ version: 17 }, { domain: MICROSOFT, version: 1 }],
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
