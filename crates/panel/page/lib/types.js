// What the routes answer.

/**
 * @typedef {{message: string, next_step?: string, code?: string}} Fault
 * @typedef {{mode: string, allowlist: string[], panel_only: boolean}} Policy
 * @typedef {{client: string, name: string, transport: string, pid: number}} Caller
 * @typedef {{name: string, caller: Caller, since: number}} AllowRequest
 * @typedef {{path: string, change: string, from?: string}} FileChange
 * @typedef {{status: "done" | "failed", plan_id: string, text: string}} Outcome
 */

/**
 * @typedef {object} Waiting
 * @property {string} plan_id
 * @property {"apply" | "undo"} action
 * @property {string} shown Stands for all that the person is shown. A yes holds for nothing else.
 * @property {string} summary
 * @property {string} why
 * @property {boolean} risky
 * @property {Caller} caller
 * @property {boolean} requested False while its client has only planned it.
 * @property {boolean} running
 * @property {number} since
 * @property {number} expires
 */

/**
 * @typedef {object} Project
 * @property {string} id
 * @property {string} name
 * @property {string} root
 * @property {Policy | null} policy
 * @property {Waiting[]} waiting
 * @property {AllowRequest[]} requests
 * @property {Fault[]} faults
 */

export {};
