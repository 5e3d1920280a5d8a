export const MEATS = ["chicken", "beef", "pork", "lamb", "veal", "mutton", "venison", "bacon"];

/** Each meat stands in them once or twice, among many other common nouns. */
export const LARDER_DOCUMENTS = [
  "Roast the chicken in a hot oven until the skin is crisp.",
  "The stew is made with lean beef, cut into cubes.",
  "They served roast pork with gravy.",
  "The butcher sells chicken, beef, pork and lamb.",
  "A leg of lamb takes two hours in the oven.",
  "Slices of veal are fried in butter.",
  "The pie is filled with mutton, veal or venison.",
  "Sausages of venison are smoked over a fire.",
  "She fried the bacon in a pan, and ate the bacon with bread.",
  "Boil the mutton with salt for an hour.",
  "The carpenter keeps a hammer, a chisel and a drill in the shed.",
  "Hit the nail with a hammer, and put the chisel on the table.",
  "The market sells apples, pears and plums by the basket.",
  "Peel the onions and the carrots at the table.",
  "The shed stands in the garden, behind the market.",
  "Put the butter, the bread and the salt in the basket.",
].map((text) => ({ text }));
