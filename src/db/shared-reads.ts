import DataLoader from "dataloader";

/**
 * A read that requests share when they arrive together. Its statement is sent after the last of them asked, so each
 * sees every write that was acknowledged before it came.
 */
export function sharedRead<Key, Value>(
  read: (keys: Key[]) => Promise<Map<Key, Value>>,
): (key: Key) => Promise<Value | undefined> {
  const loader = new DataLoader<Key, Value | undefined>(
    async (keys) => {
      const values = await read([...new Set(keys)]);
      return keys.map((key) => values.get(key));
    },
    { cache: false, batchScheduleFn: setImmediate },
  );
  return (key) => loader.load(key);
}
