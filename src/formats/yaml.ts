// YAML as the plain data that JSON would give.
import { isScalar, LineCounter, parseAllDocuments, type ScalarTag, visit } from "yaml";
import { messageOf, quoted, Refusal } from "../common/refusal.js";
import { refusalAt } from "./records.js";
import { gather, type SourceFile } from "./source-file.js";

const MAX_YAML_MB = 16;
/** How often one part may be repeated, which aliases of aliases multiply. */
const MAX_ALIAS_COUNT = 1000;
/** Every other scalar stays text, since `no` is Norway and `01` is a code. */
const NOTHING: ScalarTag = { tag: "tag:yaml.org,2002:null", default: true, test: /^(~|null)?$/, resolve: () => null };

/** Several documents are a list. */
export async function parseYaml(file: Pick<SourceFile, "text">): Promise<unknown> {
  const text = (await gather(file.text(), "YAML", MAX_YAML_MB)).join("").replaceAll(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const refusal = (offset: number, message: string): Refusal => refusalAt(lineCounter.linePos(offset).line, message);
  const documents = parseAllDocuments(text, {
    schema: "failsafe",
    customTags: [NOTHING],
    merge: true,
    lineCounter,
    prettyErrors: false,
    // The library's own check takes quadratic time.
    uniqueKeys: false,
  });
  const values = documents.map((document): unknown => {
    const error = document.errors.at(0);
    if (error) throw refusal(error.pos[0], `This is not valid YAML: ${quoted(error.message)}.`);
    visit(document, {
      Map(_, { items }) {
        const seen = new Set<unknown>();
        for (const key of items.map(({ key }) => key).filter(isScalar)) {
          if (seen.has(key.value))
            throw refusal(key.range?.[0] ?? 0, `${quoted(String(key.value))} is there twice. Join the two.`);
          seen.add(key.value);
        }
      },
    });
    try {
      return document.toJS({ maxAliasCount: MAX_ALIAS_COUNT }) as unknown;
    } catch (cause) {
      throw new Refusal("INVALID", `The YAML's aliases cannot be followed: ${quoted(messageOf(cause))}.`);
    }
  });
  return values.length === 1 ? values[0] : values;
}
