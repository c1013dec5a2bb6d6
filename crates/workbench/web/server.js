// Asking the server, and the parts of the page that every module needs.

/** @type {(id: string) => HTMLElement} */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLInputElement} */
export const control = (id) => /** @type {HTMLInputElement} */ (part(id));
/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
/** @type {() => Promise<void>} */
export const aSecond = () => new Promise((resume) => setTimeout(resume, 1000));

/** It is new each time that the page loads. */
export const tab = crypto.randomUUID();

/**
 * @template T
 * @param {string} route
 * @param {object} request
 * @returns {Promise<T>}
 */
export async function post(route, request = {}) {
  const response = await fetch(route, { method: "POST", body: JSON.stringify({ tab, ...request }) }).catch(() => undefined);
  // A server that was started again has another secret.
  part("lost").hidden = response !== undefined && response.status !== 403;
  if (!response?.ok) throw new Error((await response?.text()) ?? "the server is not answering");
  return response.json();
}
