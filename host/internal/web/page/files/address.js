// The address of a view of results, which is #files?QUERY. Its parameters are q (the filter's text), each column's
// PLUGIN.OUTPUT (the value chosen there), sort, page and piece.

/** @typedef {Record<string, string | undefined>} Changes */

/** @param {string} hash */
export const isFilesAddress = (hash) => /^#files(\?|$)/.test(hash);

export const currentQuery = () => new URLSearchParams(location.hash.split("?")[1]);

/**
 * Returns a query with some parameters changed. Empty ones are left out.
 * @param {URLSearchParams} query @param {Changes} changes
 */
export function changed(query, changes) {
  const pairs = Object.entries({ ...Object.fromEntries(query), ...changes });
  return new URLSearchParams(pairs.flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** @param {URLSearchParams} query */
export const addressOf = (query) => new URL(`#files${query.size > 0 ? "?" : ""}${query}`, location.href).href;
