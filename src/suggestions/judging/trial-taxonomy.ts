// A small taxonomy, written by a model, on which the judge is tried for nesting. Few names give their parents away.
const CHILDREN: Record<string, string[]> = {
  "musical instrument": ["string instrument", "wind instrument", "percussion"],
  "string instrument": ["cello", "banjo", "harp"],
  "wind instrument": ["woodwind", "brass"],
  woodwind: ["oboe", "clarinet", "bassoon"],
  brass: ["tuba", "trombone"],
  percussion: ["drum", "cymbal", "xylophone"],
  drum: ["bongo", "timpani"],
  vehicle: ["watercraft", "aircraft", "motor vehicle"],
  watercraft: ["sailing boat", "canoe", "ferry"],
  "sailing boat": ["sloop", "schooner", "ketch"],
  aircraft: ["helicopter", "glider", "airship"],
  "motor vehicle": ["car", "bus", "moped"],
  car: ["hatchback", "limousine"],
  clothing: ["footwear", "headwear", "coat"],
  footwear: ["boot", "sandal", "moccasin"],
  boot: ["wellington", "galosh"],
  headwear: ["beret", "turban", "fedora"],
  coat: ["parka", "anorak"],
  tool: ["saw", "hammer", "chisel", "pliers"],
  saw: ["hacksaw", "jigsaw"],
  hammer: ["mallet", "sledgehammer"],
};

const PARENTS = new Map(Object.entries(CHILDREN).flatMap(([parent, labels]) => labels.map((one) => [one, parent])));

export const TRIAL_TAXONOMY = [...new Set([...Object.keys(CHILDREN), ...PARENTS.keys()])].map((label) => ({
  label,
  parent: PARENTS.get(label),
}));
