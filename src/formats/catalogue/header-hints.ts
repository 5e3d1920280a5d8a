// What a header suggests that its column holds. The cells have the last word.
import { headerKey } from "../sheet.js";

export type Field =
  "key" | "name" | "description" | "concepts" | "rejectedConcepts" | "conceptLabels" | "aliases" | "externalIds";

const keys = (list: string): string[] => list.trim().split(/\s+/).map(headerKey);

/** Best first. The first of each is our own, which is taken at its word. */
const HINTS: Record<Field, string[]> = {
  name: keys(`
    name entity entityname label title productname producttitle itemname itemtitle jobtitle posttitle product item
    produktname artikelname bezeichnung titel nom titre nombre título nome titolo naam nazwa název namn navn
    название наименование 名称 商品名称 标题 商品名 상품명`),
  key: keys(`
    key handle urlhandle sku productsku itemsku sellersku artikelnummer ugs reference referencia артикул 货号
    productnumber id entityid productid itemid productcode itemcode itemnumber articlenumber variantsku asin gtin ean upc
    商品编号 商品编码 编号 商品コード`),
  description: keys(`
    description abstract summary productdescription itemdescription longdescription bodyhtml shortdescription
    beschreibung descripción descrizione descrição beschrijving omschrijving opis popis beskrivning описание
    描述 商品描述 説明`),
  concepts: keys(`
    concepts concept category categories productcategory categorypath categoryid categoryname googleproductcategory
    producttype kategorie kategorien warengruppe catégorie categoría categorías categorieën kategoria kategori
    kategorier категория категории 分类 类目 商品分类 カテゴリー 카테고리`),
  rejectedConcepts: ["rejectedconcepts"],
  conceptLabels: ["conceptlabels"],
  // In a shop's export, one "alias" is a slug and one "external id" a key.
  aliases: keys(
    "aliases altlabel altlabels alternatename alternatenames alternativenames othernames alsoknownas synonyms",
  ),
  externalIds: keys("externalids sameas"),
};
const OWN_HEADERS = new Set(["name", "key", "description", "concepts", "concept"]);
/** A remark or a locale after a header: "Categories (x,y,z...)", "name-en_US-ecommerce", "title.de". */
const SUFFIX = /\s\(.*|[-_.][a-z]{2}[_-][A-Z]{2}\b.*|[-_.](?!id|no|nr)[a-z]{2}$/s;

export interface Hint {
  field: Field;
  /** The lower, the better. */
  rank: number;
  isOwn: boolean;
}

const BY_KEY = new Map(
  (Object.entries(HINTS) as [Field, string[]][]).flatMap(([field, list]) =>
    list.map((key, rank): [string, Hint] => [key, { field, rank, isOwn: OWN_HEADERS.has(key) }]),
  ),
);

export function hintOf(header: string): Hint | undefined {
  const exact = BY_KEY.get(headerKey(header));
  const hint = exact ?? BY_KEY.get(headerKey(header.replace(SUFFIX, "").replace(/^.*\/(?=sku$)/i, "")));
  return exact ?? (hint && { ...hint, rank: hint.rank + 0.5, isOwn: false });
}
