// The patterns and words that a masked model is asked about classes with. A cloze is a text with a gap to fill.
import type { Cloze } from "../encoder/masked-model.js";
import type { SupportedLanguage } from "../language/supported.js";

export interface ClassWords {
  /** Classes that have little in common, so that their mean is what any class gives. */
  broad: readonly string[];
  /** Words that a masked model likes to put before a class, though they do not narrow it: "*nearby* towns". */
  uninformative: ReadonlySet<string>;
}

export const CLASS_WORDS: Record<SupportedLanguage, ClassWords> = {
  en: {
    broad: "things places people animals products substances events organisations".split(" "),
    uninformative: new Set(
      `nearby neighboring neighbouring adjacent surrounding outlying local major minor smaller larger important notable
      famous prominent renowned eminent popular common related similar examples`.split(/\s+/),
    ),
  },
  zh: {
    broad: "东西 地方 人物 动物 产品 物质 事件 组织".split(" "),
    uninformative: new Set("附近 周边 邻近 重要 著名 知名 常见 相关 类似".split(" ")),
  },
};

/** The pattern with a gap in place of X or Y, and `filler` in place of the other. */
export function clozeOf(pattern: string, gap: "X" | "Y", filler: string): Cloze {
  const [before, after] = pattern.split(gap).map((side) => side.replace(/[XY]/, () => filler));
  return { before, after };
}
