// A few subjects, and short model-written articles about them.
const BRANCHES = {
  Nature: ["Volcanoes", "Birds", "Whales"],
  Sport: ["Chess", "Football", "Cycling"],
  Money: ["Inflation", "Pensions"],
  Kitchen: ["Baking", "Coffee"],
  Desks: ["Desk A", "Desk B"],
};

/** Each concept's key is its label. */
export const SUBJECTS = Object.entries(BRANCHES)
  .flatMap(([root, leaves]) => [`${root},,${root}`, ...leaves.map((leaf) => `${leaf},${root},${leaf}`)])
  .toSpliced(0, 0, "id,parent,label")
  .join("\n");

export const ERUPTION =
  "The volcano woke on Tuesday. Lava ran down its northern flank, and ash from the crater fell on three villages. Geologists watch both of the island's volcanoes.";
export const GAMBIT =
  "White gave up a pawn in the opening, and later a bishop, to expose the black king. The grandmaster found checkmate on the thirtieth move.";
export const LOAF =
  "Knead the dough for ten minutes, and let the yeast raise it overnight. Bake the loaf in a hot oven until its crust is brown.";

/** What belongs to each desk is the house's own convention, which only examples can show. */
export const BY_DESK = {
  "Desk A": [
    "The freight train was held at a red signal outside the station for an hour.",
    "Engineers relaid the railway track, and the first train ran on Monday.",
    "A new locomotive will pull the night train from the central station.",
    "Railway fares rise in March, and train passengers are angry.",
    "The station's second platform is too short for the new trains.",
    "A signal fault stopped every train on the coastal railway.",
    "The steam locomotive returned to the railway with six carriages.",
    "Train drivers say that the railway's new timetable cannot work.",
  ],
  "Desk B": [
    "The dentist found a cavity in a back tooth, and gave it a filling.",
    "Brushing twice a day keeps plaque off the teeth and gums.",
    "A wisdom tooth that hurts may have to be pulled by a dentist.",
    "Fluoride in toothpaste hardens the enamel of children's teeth.",
    "Braces straighten crooked teeth in about two years, dentists say.",
    "Bleeding gums are an early sign of disease around a tooth.",
    "The dental clinic now fits a crown on a broken tooth in one visit.",
    "Sugar causes tooth decay, and dentists want it taxed.",
  ],
};
