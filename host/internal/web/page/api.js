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
export async function classify(file, name, signal) {
  const path = `api/classify?${new URLSearchParams({ name, size: String(file.size), format: "json" })}`;
  return call(path, file, signal).catch(async (error) => {
    // Firefox takes a refusal that comes before the whole file is sent for a lost connection. So ask without the file.
    const answer = await call(path, new File([], name), signal);
    if (!answer.error) throw error;
    return answer;
  });
}

/** Returns what was played in a live session, as a MIDI file. @param {string} session */
export async function getTake(session) {
  const response = await fetch(`api/take?${new URLSearchParams({ session })}`);
  if (!response.ok) throw new Error((await response.json()).error);
  return new File([await response.blob()], response.headers.get("Content-Disposition")?.split("=")[1] ?? "take.mid");
}

/** @param {File} file @returns {Promise<Drawing>} */
export const getDrawing = (file) => call(`api/piece?${new URLSearchParams({ name: file.name })}`, file);

/** @param {File} file @param {Record<string, string>} options @returns {Promise<Chart>} */
export const getChart = (file, options) =>
  call(`api/chart?${new URLSearchParams({ ...options, name: file.name })}`, file);
