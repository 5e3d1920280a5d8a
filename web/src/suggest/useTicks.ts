import { useState } from "react";
import type { ExpansionFragment } from "../api/generated/graphql";

type Candidate = ExpansionFragment["suggestions"][number];

interface Ticks {
  /** The candidates to list. */
  suggestions: Candidate[];
  /** By name, since each answer gives new ids. */
  ticked: string[];
  setTicked: (names: string[]) => void;
}

/** The ticks on a set's candidates. An exclusion brings another answer, and one that was ticked stays listed if that lacks it. */
export function useTicks(answered: Candidate[], excluded: string[]): Ticks {
  const [ticked, setTicked] = useState<string[]>([]);
  const [everTicked, setEverTicked] = useState<Candidate[]>([]);
  const dropped = everTicked.filter(({ name }) => !answered.some((other) => other.name === name));
  const all = [...answered, ...dropped];
  return {
    suggestions: all.filter(({ name }) => !excluded.includes(name)),
    ticked,
    setTicked(names) {
      const kept = [...names, ...everTicked.map(({ name }) => name)];
      setEverTicked(all.filter(({ name }) => kept.includes(name)));
      setTicked(names);
    },
  };
}
