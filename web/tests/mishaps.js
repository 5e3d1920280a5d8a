/** Hands the page's next request for a GraphQL operation to `handle`. Others go through. */
export async function onNext(page, operation, handle) {
  let isSpent = false;
  await page.route("**/graphql", (route) => {
    if (isSpent || route.request().postDataJSON().operationName !== operation) return route.fallback();
    isSpent = true;
    return handle(route);
  });
}

/** The request never reaches the server. */
export const failNext = (page, operation) => onNext(page, operation, (route) => route.abort());

/** The server does the work, and its answer is lost. */
export const loseNextAnswer = (page, operation) =>
  onNext(page, operation, (route) => route.fetch().then(() => route.abort()));

/** The request waits until the function that this returns is called. */
export async function holdNext(page, operation) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await onNext(page, operation, (route) => released.then(() => route.fallback()));
  return release;
}
