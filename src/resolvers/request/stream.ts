/** An event stream that stops at once when its subscriber leaves. A bare generator would wait for its next event. */
export function stream<Event>(open: (signal: AbortSignal) => AsyncGenerator<Event>): AsyncIterableIterator<Event> {
  const left = new AbortController();
  const events = open(left.signal);
  return {
    next: () => events.next(),
    return() {
      left.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
