// @ts-check
import { act, page } from "./server.js";

/**
 * Change a setting from anywhere. Outside Settings there is no Done to wait for.
 * @type {(action: string, values: object) => Promise<void>}
 */
export async function actAndKeep(action, values) {
  const isInSettings = Boolean(page.state.draft);
  if (!(await act(action, values)) && !isInSettings) await act("done");
}
