// The titles in filed-titles/, each file for the tree of that name in worded-lists/, and the ways in which they are varied.
// A line is `name [:: description] [@ category] < concept [; concept]`, or ends in `!` if the tree has no place for it.
import { readdirSync, readFileSync } from "node:fs";
import { groupBy, unique } from "../dist/common/collections.js";
import { readSubjects } from "./worded-lists.js";

const FOLDER = new URL("filed-titles/", import.meta.url);
/** Categories that say nothing of what a thing is. */
const CAMPAIGNS = [
  "Sale",
  "New In",
  "Home > Offers",
  "Uncategorized",
  "Brands > Acme",
  "Clearance > Last Chance",
  "Other",
];

/** Every tree, with its `items` if it has titles. An item has the concepts that are right as `ids`. */
export function readShops() {
  const files = readdirSync(FOLDER);
  return readSubjects().map(({ name, concepts, terms }) => {
    const lines = files.includes(`${name}.txt`) ? readFileSync(new URL(`${name}.txt`, FOLDER), "utf8") : "";
    const idsOf = (label) => {
      const ids = concepts.filter((concept) => concept.label === label).map(({ id }) => id);
      if (ids.length === 0) throw new Error(`${name} has no concept "${label}".`);
      return ids;
    };
    const items = [...lines.matchAll(/^(.+?)(?: :: (.+?))?(?: @ (.+?))? (?:!|< (.+))$/gm)].map(
      ([, title, description = null, category, answers]) => ({
        name: title,
        description,
        category,
        ids: answers?.split(" ; ").flatMap(idsOf) ?? [],
        subject: name,
      }),
    );
    return { name, concepts, terms, items };
  });
}

function lineages(concepts) {
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  const lineageOf = (id) => (byId.has(id) ? [byId.get(id), ...lineageOf(byId.get(id).parentIds[0])] : []);
  return lineageOf;
}

export function labelsOnly({ concepts, items }) {
  return { concepts: concepts.map((concept) => ({ ...concept, definition: undefined, synonyms: [] })), items };
}

/** Only the concepts that `stays` allows, and all above them. An item goes to the nearest that is left. */
function pruned({ concepts, items }, stays) {
  const lineageOf = lineages(concepts);
  const kept = new Set(concepts.filter((concept) => stays(lineageOf(concept.id))).flatMap(({ id }) => lineageOf(id)));
  const nearest = (id) => lineageOf(id).find((concept) => kept.has(concept))?.id ?? [];
  return {
    concepts: concepts.filter((concept) => kept.has(concept)),
    items: items.map((item) => ({ ...item, ids: unique(item.ids.flatMap(nearest)) })),
  };
}

/** Without some of its leaves, so that some items have only a broader concept. */
export function thinned(shop, share, random) {
  const parentIds = new Set(shop.concepts.flatMap((concept) => concept.parentIds));
  return pruned(shop, ([{ id }]) => parentIds.has(id) || random.next() >= share);
}

/** Without any leaf. Its labels name departments, as a customs or a reporting scheme's do, and seldom the thing itself. */
export function coarse(shop) {
  const parentIds = new Set(shop.concepts.flatMap((concept) => concept.parentIds));
  const { concepts, items } = pruned(shop, (lineage) => lineage.length === 1 || parentIds.has(lineage[0].id));
  // Such a scheme files everything at its lowest level.
  const innerIds = new Set(concepts.flatMap((concept) => concept.parentIds));
  return { concepts, items: items.filter(({ ids }) => !ids.some((id) => innerIds.has(id))) };
}

/** One large taxonomy. Another tree's concept with the right label is right too, and it may have a place for a stranger. */
export function joined(shops) {
  const concepts = shops.flatMap((shop) => shop.concepts);
  const keyOf = ({ label }) => label.toLowerCase().replace(/s$/, "");
  const namesakes = groupBy(concepts, keyOf);
  const byId = new Map(concepts.map((concept) => [concept.id, concept]));
  const widened = (ids) => ids.flatMap((id) => namesakes.get(keyOf(byId.get(id)))).map(({ id }) => id);
  const items = shops.flatMap((shop) => shop.items).filter(({ ids }) => ids.length > 0);
  return { concepts, items: items.map((item) => ({ ...item, ids: widened(item.ids) })) };
}

/**
 * The items that were written with a supplier's category keep it. Some others get one by rule: the tree's own path, whole
 * or in part, a wrong one, or a campaign. Some of either sort come with a code for a name.
 */
export function withCategories({ concepts, items }, random) {
  const lineageOf = lineages(concepts);
  const pathOf = (lineage) =>
    lineage
      .slice(0, 1 + random.below(4))
      .map(({ label }) => label)
      .reverse()
      .join(" > ");
  const unnamed = (item) => ({ ...item, name: `${item.name.split(" ")[0]} ${random.below(9000)}`, description: null });
  const asWritten = (item) => [{ ...item, isWritten: true }, ...(random.next() < 0.3 ? [unnamed(item)] : [])];
  const byRule = (item) => {
    const [draw, lineage] = [random.next(), lineageOf(item.ids[0])];
    if (draw < 0.1) return { ...item, category: random.sample(CAMPAIGNS, 1)[0] };
    if (draw < 0.13) return { ...item, category: pathOf(lineageOf(random.sample(concepts, 1)[0].id)) };
    if (draw > 0.55 || lineage.length === 0) return [];
    if (draw < 0.3) return { ...item, category: pathOf(lineage) };
    if (draw < 0.45) return lineage.length > 1 ? { ...item, category: pathOf(lineage.slice(1)) } : [];
    const own = lineage.slice(random.below(Math.min(2, lineage.length)));
    return { ...unnamed(item), category: pathOf(own), ids: [own[0].id] };
  };
  return items.flatMap((item) => (item.category ? asWritten(item) : byRule(item)));
}
