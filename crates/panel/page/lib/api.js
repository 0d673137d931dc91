// Requests to the panel's routes, with the secret of the private link.

/** @import { Fault } from "./types.js" */

// Unlike a cookie, this store belongs to one port and one tab.
const STORED_KEY = "scenewright-key";

export class Refusal extends Error {
  /**
   * @param {Fault} fault
   * @param {number} status 0 if no answer came.
   */
  constructor(fault, status) {
    super(fault.message);
    this.code = fault.code;
    this.next_step = fault.next_step;
    this.status = status;
  }
}

/** Moves the secret out of the address, so that no bookmark or screenshot holds it. */
export async function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [key, ticket] = [given.get("key"), given.get("ticket")];
  if (!key && !ticket) return;
  history.replaceState(null, "", location.pathname);
  // A spent ticket or a mangled key leaves the page locked, and it says so.
  const secret = key ?? (await request("ticket", { ticket }).catch(() => ({}))).key;
  if (/^\w+$/.test(secret ?? "")) sessionStorage.setItem(STORED_KEY, secret);
}

/**
 * @param {string} path
 * @param {object} [body] With one, it is a POST.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function request(path, body, signal) {
  const headers = { "Scenewright-Panel-Key": sessionStorage.getItem(STORED_KEY) ?? "" };
  const post = body && {
    method: "POST",
    body: JSON.stringify(body),
    headers: { ...headers, "Content-Type": "application/json" },
  };
  const response = await fetch(`api/${path}`, { headers, signal, ...post }).catch(() => {
    throw new Refusal({ message: "Scenewright does not answer.", next_step: "See whether it still runs." }, 0);
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const fault = answer?.error?.message ? answer.error : { message: `The server answered ${response.status}.` };
  throw new Refusal(fault, response.ok ? 0 : response.status);
}
