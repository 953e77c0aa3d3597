// The HTTP API. Paths are relative, so that the page works behind a proxy's prefix.

import { words } from "./settings.js";

/**
 * @typedef {"queued" | "awaiting_approval" | "running" | "completed" | "failed" | "cancelled"} Status
 * @typedef {{node: string, msg: string, detail: string[], sub_question: string | null}} LogEntry
 * @typedef {object} Task
 * @property {string} task_id
 * @property {string} topic
 * @property {Status} status
 * @property {string | null} report
 * @property {string | null} plan
 * @property {string | null} error
 * @property {LogEntry[]} log
 * @property {{id: string, text: string}[]} sub_questions
 * @property {string} created_at
 */

/** Throws the server's own reason for a refusal. @param {string} path @param {RequestInit} [init] */
export async function request(path, init) {
  const response = await fetch(path, init).catch(() => {
    throw new Error(words().unreachable);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(words().refusal(response.status, problem.error ?? `HTTP ${response.status}`));
}

/** @param {string} path */
export async function get(path) {
  return (await request(path)).json();
}

/** @param {string} path @param {object} [body] */
export async function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @param {string} id */
export function taskPath(id) {
  return `research/${encodeURIComponent(id)}`;
}
