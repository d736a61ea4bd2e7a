// Calls tutti's HTTP API.

/** @param {string} path @param {File} [file] to upload @param {AbortSignal} [signal] */
async function call(path, file, signal) {
  const response = await fetch(path, file && { method: "POST", body: file, signal });
  const answer = await response.json();
  if (!response.ok && !answer.results) throw new Error(answer.error); // a refused file has a result with the reason
  return answer;
}

/** @returns {Promise<Info>} */
export const getInfo = () => call("api/info");

/** @returns {Promise<{ ports: { name: string }[], keyboard?: string, error?: string }>} */
export const getPorts = () => call("api/ports");

/** @param {string} name */
export const getTune = async (name) =>
  new File([await (await fetch(`tunes/${encodeURIComponent(name)}`)).blob()], name);

/**
 * @param {File} file
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export const classify = (file, name, signal) =>
  call(`api/classify?${new URLSearchParams({ name, format: "json" })}`, file, signal);

/** @param {File} file @returns {Promise<Drawing>} */
export const getDrawing = (file) => call(`api/piece?${new URLSearchParams({ name: file.name })}`, file);

/** @param {File} file @param {Record<string, string>} options @returns {Promise<Chart>} */
export const getChart = (file, options) =>
  call(`api/chart?${new URLSearchParams({ ...options, name: file.name })}`, file);
