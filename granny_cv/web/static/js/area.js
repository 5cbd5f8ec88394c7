// Marking the play area: by dragging on the live picture, or with four sliders.
import { h } from "./dom.js";
import { changeSettings, page, toast } from "./server.js";
import { t } from "./words.js";

const WHOLE = { left: 0, top: 0, right: 1, bottom: 1 };
const SMALLEST = 0.15;
const box = h("div.area");

const saved = () => page.state.settings.area ?? WHOLE;

export function drawArea({ left, top, right, bottom } = saved()) {
  box.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(" ");
}

async function keep(area) {
  if (area.right - area.left >= SMALLEST && area.bottom - area.top >= SMALLEST) await changeSettings({ area });
  else toast(t("area-too-small"));
  drawArea();
}

export function areaOverlay() {
  const overlay = h("div.area-overlay", {}, box);
  let from = null;
  const at = ({ clientX, clientY }) => {
    const { left, top, width, height } = overlay.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) =>
      Math.min(1, Math.max(0, share)),
    );
  };
  const upTo = ([x, y]) => ({
    left: Math.min(x, from[0]),
    top: Math.min(y, from[1]),
    right: Math.max(x, from[0]),
    bottom: Math.max(y, from[1]),
  });
  overlay.onpointerdown = (event) => {
    from = at(event);
    overlay.setPointerCapture(event.pointerId);
  };
  overlay.onpointermove = (event) => from && drawArea(upTo(at(event)));
  overlay.onpointerup = (event) => {
    if (from) keep(upTo(at(event)));
    from = null;
  };
  return overlay;
}

export function areaSliders() {
  const slider = (side) => {
    const input = h("input", {
      type: "range",
      min: 0,
      max: 1,
      step: 0.02,
      value: saved()[side],
      "data-key": side,
    });
    const moved = () => ({ ...saved(), [side]: Number(input.value) });
    input.oninput = () => drawArea(moved());
    input.onchange = () => keep(moved()).then(() => (input.value = saved()[side]));
    return h("label", {}, t(`side.${side}`), input);
  };
  return h("div.sliders", {}, ["left", "right", "top", "bottom"].map(slider));
}
