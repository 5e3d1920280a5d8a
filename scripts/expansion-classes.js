// The model-labelled classes of expansion-classes.txt, and how a list of members is scored against a class.
import { readFileSync } from "node:fs";

/** Each has `name`, `isNarrow`, `gold` and `ignore`. */
export function readClasses(file = "expansion-classes.txt") {
  const text = readFileSync(new URL(file, import.meta.url), "utf8");
  return [...text.matchAll(/^(narrow|broad) (.*?): (.*)$/gm)].map(([, breadth, name, lists]) => {
    const [gold, ignore = []] = lists.split(" ? ").map((list) => list.split("|"));
    return { name, isNarrow: breadth === "narrow", gold, ignore };
  });
}

/** The members that count, each as an answer that is right or wrong. */
export function judged(members, { gold, ignore }) {
  return members
    .filter(({ name }) => !ignore.includes(name))
    .map((member) => ({ ...member, isRight: gold.includes(member.name) }));
}

export function averagePrecision(answers, { seeds, gold }, cut) {
  let hits = 0;
  const total = answers
    .slice(0, cut)
    .reduce((sum, { isRight }, place) => sum + (isRight ? ++hits / (place + 1) : 0), 0);
  return total / Math.min(cut, gold.filter((name) => !seeds.includes(name)).length);
}
