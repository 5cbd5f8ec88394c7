// @ts-check
// Opening a set that was saved to a file.
import { h } from "./dom.js";
import { page, send, showRefusal, slowly } from "./server.js";

// In no part of the page, since that may be drawn anew while the file is being chosen.
const input = h("input", { type: "file" });

export function openSetFile() {
  input.value = "";
  input.onchange = () => {
    const file = input.files?.[0];
    if (!file) return;
    if (file.size > page.state.largestSet) showRefusal({ code: "not-a-set" });
    else slowly(() => send("POST", "/api/set", "application/octet-stream", file));
  };
  input.click();
}
