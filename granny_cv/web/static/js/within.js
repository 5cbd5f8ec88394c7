// @ts-check

/**
 * A signal that ends a request after that long. iOS 15 has none built in.
 * @param {number} ms
 */
export function within(ms, controller = new AbortController()) {
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}
