const TRADES = ["painter", "composer", "architect", "chemist", "novelist", "sculptor"];
const ORIGINS = ["Dutch", "Chilean", "Korean", "Irish", "Kenyan"];
const NAMES = ["Aldo", "Brix", "Cato", "Dova", "Enzo", "Faye", "Gero", "Hale", "Ilse", "Juno", "Kato", "Lior"];

/** Invented people, each linked to their trade alone, as a graph's coarse labels are. */
export const BIOGRAPHIES = Array.from({ length: 60 }, (_, index) => {
  const [trade, origin] = [TRADES[index % 6], ORIGINS[index % 5]];
  const name = `${NAMES[index % 12]} ${NAMES[Math.floor(index / 12)]}sen`;
  const description = `${name} was a ${origin} ${trade} and teacher. The family lived in a small house near the harbour.`;
  return { name, description, concepts: [trade], origin };
});

export const GOOGLE = {
  name: "Google",
  description: "Google is an American multinational technology company that specializes in Internet services.",
};
