const AISLES = {
  fruit: ["apple", "banana", "cherry", "grape", "mango", "orange", "peach", "pear", "plum"],
  vegetable: ["broccoli", "cabbage", "carrot", "celery", "leek", "onion", "potato", "spinach"],
  cheese: ["brie", "cheddar", "feta", "gouda", "mozzarella", "parmesan", "ricotta"],
  drink: ["beer", "cider", "coffee", "lemonade", "tea", "water", "wine"],
  fish: ["cod", "haddock", "herring", "mackerel", "salmon", "trout", "tuna"],
};

/** 44 concepts and 43 edges. Each key is also the label. */
export const GROCERIES = [
  "id,parent,label",
  "food,,food",
  ...Object.entries(AISLES).flatMap(([aisle, items]) => [
    `${aisle},food,${aisle}`,
    ...items.map((item) => `${item},${aisle},${item}`),
  ]),
].join("\n");

export const QUICK_TRAINING = { parentRanker: { maxEpochs: 2 } };
export const ENDLESS_TRAINING = { parentRanker: { maxEpochs: 1000, patience: 1000 } };
