import { isNominal, type TaggedUnit } from "./language.js";
import { markerFinder, type Scope, wordSet } from "./wording.js";

/** The closed classes of words that extraction relies on. */
export const CHINESE_WORDS = {
  articles: wordSet("一个 一种 一款"),
  demonstratives: wordSet("这 这款 这件 这台 这双 这个 这种 本 本款 此 此款 该 该款 我们"),
  pronouns: wordSet("它 这 他 她 本品"),
  prepositions: wordSet("适用 适用于 适合 兼容 用于 送 赠"),
  attributes:
    wordSet(`黑色 白色 灰色 红色 蓝色 绿色 黄色 粉色 紫色 金色 银色 透明 大号 中号 小号 男 女 长款 短款 长袖 短袖
    新款 款 装 礼盒装 克 公斤 寸 英寸 厘米 毫升 包邮 正品 现货 兼职 全职 夜班 急招`),
  praise: wordSet("理想 完美 优质 优秀 经典 著名 知名 最 最佳 全新 新款 高档 时尚 必备 重要 主要 正品"),
  emptyNouns: wordSet("选择 产品 商品 东西 之一 设计 款式 型号 系列 品质 价格 礼物 部分 方式"),
  agentNoun: /[师员家者手工长器机]$/u,
};

const findMarkers = markerFinder({
  DENIED: [...wordSet("不是 并不是 也不是 既不是 不再是 并非 绝非 而非 而不是 不属于 不算 不同于 有别于 误认为")],
  RELATED: [
    ...wordSet(`适用 适用于 不适用于 适合 兼容 用于 可用于 专为 搭配 配有 配备 附赠 采用 选用 含有 不含 不包含 不包括 没有
      类似 类似于 材质为 材质是 原料为 原料是`),
  ],
  /** "由橡木*制成*" follows the material. */
  TRAILING: [...wordSet("制成 做成 制作而成 制造而成 打造而成 加工而成")],
  /** These contain a marker, and yet deny nothing. */
  IDIOM: [...wordSet("是不是 不只是 不仅是")],
});

const BEFORE_A_MATERIAL = wordSet("由 用 以 是");
const CONTRASTS = wordSet("而 但 却 只 是");
const MARKS_INSIDE_A_CLAUSE = '、/-《》“”"';
/** However few its ideographs, a Chinese text may have this many words of another script. */
const FEW_OTHER_WORDS = 2;
const MAX_SCOPE_UNITS = 40;

function endsClause({ tag, folded }: TaggedUnit): boolean {
  return tag === "PUNCTUATION" && !MARKS_INSIDE_A_CLAUSE.includes(folded);
}

/** How many units come before the first that ends the run. If none does, all of them. */
function lengthUntil(units: readonly TaggedUnit[], ends: (unit: TaggedUnit, offset: number) => boolean): number {
  const end = units.findIndex(ends);
  return end < 0 ? units.length : end;
}

export function chineseScopes(units: readonly TaggedUnit[]): Scope[] {
  return findMarkers(units).flatMap(({ kind, first, last }): Scope[] => {
    if (kind === "IDIOM" || !units[first].startsWord) return [];
    if (kind === "TRAILING") {
      const before = units.slice(Math.max(0, first - MAX_SCOPE_UNITS), first).reverse();
      const length = lengthUntil(before, (unit) => endsClause(unit) || BEFORE_A_MATERIAL.has(unit.folded));
      return [{ kind: "RELATED", first: first - length, last: first - 1 }];
    }
    // A relation ends at 的, since the item follows: "适用于手机的支架". A denial goes on: "不是常见的抗生素".
    const ends = (unit: TaggedUnit, offset: number): boolean =>
      kind === "DENIED"
        ? unit.startsWord && CONTRASTS.has(unit.folded)
        : unit.folded === "的" || (unit.tag === "VERB" && isNominal(units[last + offset]) && offset > 0);
    const after = units.slice(last + 1, last + 1 + MAX_SCOPE_UNITS);
    const length = lengthUntil(after, (unit, offset) => endsClause(unit) || ends(unit, offset));
    return [{ kind, first: last + 1, last: last + length }];
  });
}

/** Each 是 or 为, with the noun that ends its clause. */
export function chinesePredicates(units: readonly TaggedUnit[]): { copula: number; heads: number[] }[] {
  return units.flatMap(({ folded, tag }, copula) => {
    if (tag !== "FUNCTION" || (folded !== "是" && folded !== "为")) return [];
    const after = units.slice(copula + 1, copula + 1 + MAX_SCOPE_UNITS);
    const head = copula + lengthUntil(after, endsClause);
    return isNominal(units[head]) ? { copula, heads: [head] } : [];
  });
}

export function couldBeChinese(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const han = count(/\p{sc=Han}/gu);
  // Japanese has ideographs too, but never for long without kana.
  if (count(/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu) > han / 2) return false;
  // Brands and model numbers have capitals or digits, and stand in Chinese text too.
  const otherWords = count(/(?<![\p{Lu}\p{Ll}\p{N}])\p{Ll}{2,}/gu);
  if (han > 0) return otherWords <= Math.max(han, FEW_OTHER_WORDS);
  // With no ideograph, only a text with no word at all is in doubt.
  return count(/\p{L}{2,}/gu) === 0;
}
