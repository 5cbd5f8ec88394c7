// @ts-check
// Practice's requests. The server keeps nothing between them.

/**
 * @import { PracticeAnswer, PracticeQuestion, PracticeSheet } from "./view.js"
 * @typedef {{question: PracticeQuestion, answer: PracticeAnswer, sheet: PracticeSheet, say: object}} Replies
 */

/**
 * Rejects with a refusal. The page takes on the language of each reply.
 * @template {keyof Replies} What
 * @param {What} what
 * @param {object} values
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[What]>}
 */
export async function ask(what, values, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  const response = await fetch(`/api/practice/${what}`, { ...request, signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok || !reply) throw reply ?? { code: response?.status === 403 ? "locked" : "practice-lost" };
  if (reply.language) document.documentElement.lang = reply.language;
  return reply;
}

export const LEVELS = { wholes: ["whole"], halves: ["whole", "half"], pictures: ["worm", "bird", "pie"] };

/** The level and the most pieces are kept in the address, as #halves-5, for a reload or a bookmark. */
export function wantedInAddress() {
  const [, level = "", pieces] = location.hash.match(/^#([a-z]+)(?:-([1-9]\d?))?$/) ?? [];
  return { level: Object.keys(LEVELS).includes(level) ? level : "wholes", pieces: pieces ? Number(pieces) : null };
}

/** @param {ReturnType<typeof wantedInAddress>} wanted */
export const inAddress = ({ level, pieces }) => `#${level}${pieces ? `-${pieces}` : ""}`;
