import { log } from "../common/log.js";

/** Undoes the steps of a start, last first. One that fails does not keep the rest from running. */
export class Teardown {
  readonly #steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.#steps.push(step);
  }

  async run(): Promise<void> {
    for (const step of this.#steps.splice(0).reverse()) {
      try {
        await step();
      } catch (error) {
        log.warn({ err: error }, "a step of stopping failed");
      }
    }
  }
}
