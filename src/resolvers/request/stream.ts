/** An event stream that stops at once when its subscriber leaves. A bare generator would wait for its next event. */
export function stream<Event>(open: (signal: AbortSignal) => AsyncGenerator<Event>): AsyncIterableIterator<Event> {
  const unsubscribed = new AbortController();
  const events = open(unsubscribed.signal);
  return {
    next: () => events.next(),
    return() {
      unsubscribed.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
