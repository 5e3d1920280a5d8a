// The words in the headers of a taxonomy's sheet, in English and other languages. Patterns match what `headerKey` gives.
import { TEXT_KINDS } from "../../common/concept-texts.js";
import { headerKey } from "../sheet.js";
import { type Role, textRole } from "./column-roles.js";
import { SKOS_TERMS } from "./vocabulary.js";

/** A pattern for any one of the words. */
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).map(headerKey).join("|")})`;
const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`, "u");

/** The words for a concept. */
const THING = "(?:category|concept|term|node|class|item|topic|taxonomy)";
const FOREIGN_THING = anyOf(`kategorie kategorien begriff catégorie terme categoría término categorie kategori kategoria
  категория категории 分类 类目 类别 カテゴリ`);
/** In any language, perhaps after an "of", as in "nom de catégorie". */
const ANY_THING = `(?:(?:de|dela|della|da|du)?(?:${THING}|${FOREIGN_THING}))`;
const PARENT = "(?:parent|broader)";
const FOREIGN_PARENT = anyOf(`eltern elternelement übergeordnet übergeordnete übergeordneter übergeordnetes oberbegriff
  oberkategorie vater parente père mère padre madre pai genitore ouder bovenliggende förälder överordnad rodzic nadrzędna
  nadrzędny родитель родителя родительская родительский 上级 父级 父 親 상위`);
export const ID =
  anyOf(`id code key uri iri identifier kennung schlüssel identifiant código codice identificador kod kode
  код идентификатор 编码 代码 编号 コード 코드`);
export const NUMBER = anyOf("no nr number nummer numéro");
const FOREIGN_NAME =
  anyOf(`bezeichnung benennung titel nom libellé intitulé titre nombre título etiqueta denominación nome
  titolo etichetta denominazione naam namn navn nazwa název nimi название наименование 名称 名前 이름`);
export const NAME = `(?:name|label|title|${FOREIGN_NAME})`;
export const DEFINITION = anyOf(
  "definition 定义 definición definizione definição definitie definicja определение 定義",
);
export const DESCRIPTION =
  anyOf(`description desc beschreibung descripción descrizione descrição omschrijving beschrijving
  beskrivning opis описание 描述 说明 説明`);
const LEVEL = anyOf("level tier lvl ebene stufe niveau nivel livello nivå poziom уровень 层级 级别 階層 レベル");

/** Levels with names of their own. "Sub" may stand before each. */
export const LEVEL_NAME = whole(
  `(?:sub|unter|sous|sotto|под|子|main|top|haupt|super|major|minor)*(?:${FOREIGN_THING}|${anyOf(`category segment family class
    commodity brick department section division group sector industry industrygroup chapter heading domain discipline field
    area theme topic kingdom phylum order genus species continent region country state province city unitgroup
    bereich gruppe warengruppe klasse abschnitt abteilung familie rayon famille groupe classe familia grupo clase sección
    departamento famiglia gruppo groep раздел группа класс 大类 中类 小类 大分類 中分類 小分類`)})`,
);
/** A level with a number, once that is taken out. */
export const NUMBERED_LEVEL = whole(
  `(?:st|nd|rd|th|级)?(?:l|cat|${LEVEL}|(?:${ANY_THING}|hierarchy|hierarchie)${LEVEL}|${LEVEL}?(?:category|${FOREIGN_THING}))`,
);

/** Any header that ends in "code" may hold the keys, but as easily a tax code. */
export const LOOSE_ID = /^(?!parent|level|tier|lang).*code$/;
export const PLAIN_ID = whole("id|uniqueid|key|identifier|uri|iri");
export const CHILD = whole("(?:child|narrower)(?:name|label)?");

/** A header for some part of the parent, in either order: "Parent code" or "Code du parent". */
const ofParent = (part: string): RegExp => {
  const parent = `(?:del?|du|do)?${ANY_THING}?(?:${PARENT}|${FOREIGN_PARENT})${ANY_THING}?`;
  return whole(`${parent}${part}|${part}${parent}`);
};

/** In the order in which they are given out. The best header of each comes first. */
export const HEADERS = {
  parent: [
    whole(`${PARENT}${THING}?(unique|hs)?(id|code|key|uri|iri)s?`),
    whole(`${PARENT}s?${THING}?`),
    ofParent(`(?:${ID}|${NUMBER})`),
    ofParent(""),
    whole("subclassof|isa|childof|broaderterms"),
  ],
  parentLabel: [whole(`${PARENT}${THING}?(name|label|title)`), ofParent(`(?:pref|preferred)?${NAME}`)],
  id: [
    "id",
    "uniqueid",
    "key",
    "identifier",
    whole(`(${THING}|child)(id|code|key)`),
    "code",
    "uri",
    "iri",
    whole(`(${THING}|child|narrower)(uri|iri)`),
    LOOSE_ID,
    whole(`${ID}${ANY_THING}?|${ANY_THING}${ID}`),
  ],
  path: [
    whole(`(full)?${THING}?(path|breadcrumbs?|hierarchy)`),
    "fullname",
    whole(`${ANY_THING}?${anyOf("路径 pfad chemin ruta percorso caminho ścieżka sökväg путь パス")}${ANY_THING}?`),
  ],
  label: ["label", "name", "preflabel", "preferredlabel", whole(`${THING}(name|label|title)`), "title", "名称"],
  definition: [whole(DEFINITION)],
  synonyms: [
    "synonyms",
    "synonym",
    "altlabels",
    "alternativelabels",
    "aliases",
    whole(anyOf("synonyme synonymes sinónimos sinonimi synoniemen синонимы 同义词")),
  ],
  deprecated: ["deprecated", "obsolete"],
  replacedBy: ["replacedby"],
  depth: [whole(`(hierarchy|hierarchie|${THING})?(${LEVEL}|depth|tiefe|indent)${NUMBER}?`)],
} satisfies Partial<Record<Role, (string | RegExp)[]>>;

export const FOREIGN_LABEL = whole(`${NAME}${ANY_THING}?|${ANY_THING}${NAME}`);
/** For want of any in `HEADERS`. */
export const LAST_RESORT_LABELS = [whole(THING), /(name|label|title)$/, FOREIGN_LABEL, whole(FOREIGN_THING)];
export const BARE_DESCRIPTION = whole(DESCRIPTION);
export const DESCRIPTIONS = [/description$/, BARE_DESCRIPTION];

/** Of the headers that name a SKOS property. */
export const TEXT_ROLE_OF_HEADER = new Map(
  TEXT_KINDS.flatMap((kind) =>
    [textRole(kind), SKOS_TERMS[kind]].flatMap((header) =>
      [header, `skos:${header}`].map((spelling) => [headerKey(spelling), textRole(kind)] as const),
    ),
  ),
);
