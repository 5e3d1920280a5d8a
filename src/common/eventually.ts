/** A value that is at hand, or on its way. A tree read from memory would otherwise make thousands of promises. */
export type Eventually<T> = T | Promise<T>;

/** As `then`, but at once if the value is at hand. */
export function andThen<T, Result>(value: Eventually<T>, next: (value: T) => Eventually<Result>): Eventually<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}
