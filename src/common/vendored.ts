/** The address of a file that `scripts/vendor.js` took from a package, also when this module runs from source. */
export function vendored(path: string): URL {
  return new URL(`../../dist-vendor/${path}`, import.meta.url);
}
