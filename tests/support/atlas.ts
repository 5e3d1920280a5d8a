export const CLASSES = {
  states: ["Illinois", "Texas", "Ohio", "Oregon", "Florida", "Nevada", "Iowa", "Utah", "Kansas", "Vermont"],
  cities: ["Chicago", "Houston", "Boston", "Seattle", "Miami", "Denver", "Atlanta", "Detroit"],
  metals: ["copper", "zinc", "nickel", "silver", "iron", "aluminium", "cobalt", "titanium"],
};

const SENTENCES = {
  states: [
    "The governor of # signed the bill on Monday.",
    "Both senators from # voted against the budget.",
    "Farmers in rural # suffered from the drought.",
    "The supreme court of # struck the law down.",
    "In that year # was admitted to the Union.",
  ],
  cities: [
    "The mayor of # opened a new subway line.",
    "She rented a flat in downtown # last spring.",
    "Our flight landed in # just after midnight.",
    "The suburbs of # have grown quickly.",
    "He walked the streets of # all night.",
  ],
  metals: [
    "The wire is made of pure # and bends easily.",
    "The mine produces # ore for export.",
    "An alloy of # resists corrosion well.",
    "The price of # rose by a tenth per tonne.",
    "They melted the # in a furnace.",
  ],
};

export const ATLAS_ENTITIES = Object.values(CLASSES)
  .flat()
  .map((name) => ({ name }));

/** Five documents about each name. */
export const ATLAS_DOCUMENTS = Object.entries(CLASSES).flatMap(([kind, names]) =>
  names.flatMap((name) => SENTENCES[kind].map((sentence) => ({ text: sentence.replace("#", name) }))),
);
