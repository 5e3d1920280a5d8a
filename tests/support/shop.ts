/** A small storefront's taxonomy, in English and Swedish, where "Ä" and "Ö" come after "Z". */
export const SHOP = `id,parent,label@en,label@sv
home,,Home,Hem
kitchen,home,Kitchen,Kök
pans,kitchen,Frying pans,Stekpannor
cups,kitchen,Egg cups,Äggkoppar
knives,kitchen,Knives,Knivar
garden,home,Garden,Trädgård
material,,Material,Material
steel,material,Steel,Stål
wood,material,Wood,Trä`;

const PRODUCTS = {
  "Skillet 28 cm": ["pans", "steel"],
  "Chef's knife": ["knives", "steel"],
  "Butter knife": ["knives", "wood"],
  "Birch egg cup": ["cups", "wood"],
  Trowel: ["garden", "steel"],
};

/** The taxonomy with its products, whose keys are `sku-1` and so on. */
export async function createShop(api) {
  const graph = await api.createGraph(SHOP);
  for (const [index, [name, keys]] of Object.entries(PRODUCTS).entries()) {
    const conceptIds = await Promise.all(keys.map((key) => api.conceptId(graph, key)));
    await api.commit("createEntity", { graph, key: `sku-${index + 1}`, name, conceptIds });
  }
  return graph;
}
