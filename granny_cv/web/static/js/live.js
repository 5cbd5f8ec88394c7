// The camera's picture, as single JPEGs one at a time: a stream would freeze on phones after sleep.
import { h } from "./dom.js";
import { page, pause } from "./server.js";
import { within } from "./within.js";
import { t } from "./words.js";

const image = h("img.live", { draggable: "false" });

/** The one live picture. It moves to wherever it was last asked for. */
export function livePicture() {
  image.alt = t("live-picture");
  return image;
}

export async function keepLive() {
  for (;;) {
    const wanted = !document.hidden && image.offsetParent && page.state?.camera.status === "live";
    const small = Boolean(image.closest(".inset"));
    if (wanted) await refresh(small ? 320 : 960);
    await pause(wanted && !small ? 120 : 350);
  }
}

async function refresh(width) {
  try {
    const response = await fetch(`/live.jpg?width=${width}`, { signal: within(5000) });
    if (response.status !== 200) return;
    const old = image.src;
    image.src = URL.createObjectURL(await response.blob());
    await image.decode().finally(() => URL.revokeObjectURL(old));
  } catch {
    // The state's own connection reports a lost server.
  }
}
