/** A cache that keeps the values used last. Unlike lru-cache, it can lend a value, which is then not dropped in use. */
export class RecentlyUsed<K, V> {
  /** The one that was used longest ago comes first. */
  readonly #values = new Map<K, V>();
  readonly #creations = new Map<K, Promise<V>>();
  readonly #loans = new Set<{ key: K }>();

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
    this.#trim();
    return value;
  }

  /** Those who ask while it is being created get the same value. */
  async obtain(key: K, create: () => Promise<V>): Promise<V> {
    if (this.#values.has(key)) return this.get(key) as V;
    const creation =
      this.#creations.get(key) ??
      create()
        .then((value) => this.set(key, value))
        .finally(() => this.#creations.delete(key));
    this.#creations.set(key, creation);
    return creation;
  }

  /** As `obtain`, but the value is kept until `use` has ended, even past the capacity. */
  async lend<T>(key: K, create: () => Promise<V>, use: (value: V) => Promise<T>): Promise<T> {
    const loan = { key };
    this.#loans.add(loan);
    try {
      return await use(await this.obtain(key, create));
    } finally {
      this.#loans.delete(loan);
      this.#trim();
    }
  }

  delete(key: K): void {
    const value = this.#values.get(key);
    if (value === undefined) return;
    this.#values.delete(key);
    this.onDrop?.(value);
  }

  #trim(): void {
    for (const oldest of this.#values.keys()) {
      if (this.#values.size <= this.capacity) break;
      const isLent = [...this.#loans].some(({ key }) => key === oldest);
      if (!isLent) this.delete(oldest);
    }
  }
}
