import { refresh } from "../api/client";

/** The later ones are for a model that has yet to load. */
const DELAYS_MS = [1500, 5000, 20_000];
let timers: number[] = [];

/** After a decision, a worker scores the answers near it again. That is no change to the graph, so nothing announces it. */
export function readRescoredSoon(): void {
  timers.forEach(clearTimeout);
  timers = DELAYS_MS.map((delay) => window.setTimeout(() => void refresh(), delay));
}
