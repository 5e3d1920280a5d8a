/** A cache that keeps the values used last. */
export class RecentlyUsed<K, V> {
  readonly #values = new Map<K, V>();

  constructor(
    private readonly capacity: number,
    private readonly onDrop?: (value: V) => void,
  ) {}

  get(key: K): V | undefined {
    const value = this.#values.get(key);
    if (value !== undefined) {
      this.#values.delete(key);
      this.#values.set(key, value);
    }
    return value;
  }

  set(key: K, value: V): V {
    this.delete(key);
    this.#values.set(key, value);
    for (const oldest of this.#values.keys()) {
      if (this.#values.size <= this.capacity) break;
      this.delete(oldest);
    }
    return value;
  }

  async obtain(key: K, create: () => Promise<V>): Promise<V> {
    return this.#values.has(key) ? (this.get(key) as V) : this.set(key, await create());
  }

  delete(key: K): void {
    const value = this.#values.get(key);
    if (value === undefined) return;
    this.#values.delete(key);
    this.onDrop?.(value);
  }
}
