// The buttons that several parts of the page share. `key` is a key of the page's words.
import { button } from "./dom.js";
import { page } from "./server.js";
import { t } from "./words.js";

export const quiet = (key, onclick, icon) => button(t(key), onclick, { kind: "quiet", icon });

/** It takes a picture, and says that it is looking until that has been read. */
export const cameraButton = (key, onclick, kind = "big") =>
  button(t(page.busy ? "looking" : key), onclick, {
    kind,
    icon: "camera",
    disabled: page.busy,
    "data-key": "snap",
  });
