import { wordSet } from "./wording.js";

/** The closed classes of words that extraction relies on. */
export const ENGLISH_WORDS = {
  articles: wordSet("a an the"),
  demonstratives: wordSet("this these our"),
  pronouns: wordSet("it this these they he she"),
  prepositions: wordSet("for with by from in on at of to w without fits includes including featuring cum"),
  attributes: wordSet(`black white grey gray red blue green yellow orange purple pink brown beige navy silver gold ivory
    cream charcoal teal maroon burgundy khaki olive tan bronze chrome clear multi multicolor camo natural dark matte
    small medium large big mini xs s m l xl xxl size sized regular tall long short wide slim plus king queen twin
    men mens women womens ladies lady unisex kids boys girls youth adult adults toddler infant junior senior
    mm cm inch inches ft feet oz lb lbs kg g mg ml qt gal gallon gb tb v w x ct count pack pk piece pieces pc pcs
    pair pairs lot qty new used refurbished genuine oem nos sale free shipping edition series model version style
    color colour finish pro max ii iii iv remote hybrid temporary permanent contract time shift days nights weekends
    urgent wanted needed required`),
  praise: wordSet(`great good best better perfect ideal excellent amazing awesome beautiful gorgeous lovely cute
    stylish elegant stunning fabulous fantastic wonderful cool fun nice handsome classic unique special premium quality
    deluxe luxury ultimate popular favorite favourite famous new brand latest original official genuine authentic
    powerful versatile durable sturdy rugged reliable comfortable comfy cozy handy convenient essential simple easy
    trendy sleek bold vibrant delicate cheerful soft super very most more first second third largest highest only own
    other same such many several various leading former experienced`),
  emptyNouns: wordSet(`way choice addition item product thing piece part must option solution gift present value
    one model version unit range line series collection design style look feature quality size color colour price
    description detail type kind form sort variety member number example result time lot order brand favorite`),
  agentNoun: /..(er|or|ist|ian|ant|ent|man|ive)s?$/,
};

export function englishStem(word: string): string {
  return singular(word.slice(word.lastIndexOf(" ") + 1));
}

export function englishForms(phrase: string): string[] {
  const one = singular(phrase);
  // The rules miss words such as "movies" and "menus", so the phrase is also tried simply with and without an s.
  return [phrase, one, plural(one), phrase.replace(/s$/, ""), `${phrase}s`];
}

function plural(phrase: string): string {
  if (/[^aeiou]y$/.test(phrase)) return `${phrase.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(phrase) ? `${phrase}es` : `${phrase}s`;
}

/** Not always a word: "movie" and "movies" both give "movy", so that they match as "city" and "cities" do. */
function singular(phrase: string): string {
  return phrase
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..)ie$/, "y")
    .replace(/(?<=ss|x|ch|sh)es$|(?<=.[^su])s$/, "");
}
