// A still picture with a ring and a label on each piece, fitted to its frame.
import { amountArt } from "./apples.js";
import { art, h } from "./dom.js";

const MOST_ZOOM = 3;
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [0.7, 0.7],
  [-0.7, 0.7],
  [0.7, -0.7],
  [-0.7, -0.7],
];
let shown = null;

/**
 * `shot` is {photo, width, height}. Each mark is {x, y, radius, outline, face, text, name, trouble, lit, onclick}.
 * With no photo, the faces are drawn on a cloth.
 */
export function picture(shot, marks, options) {
  const { alt, closeUp, around: rings = marks, onTable, area } = options;
  const buttons = marks.map((mark, index) => {
    const attributes = { type: "button", "aria-label": mark.name, "data-key": `piece-${index}` };
    // Rings overlap, so a tap on one belongs to the nearest middle. A label or a key leaves no doubt.
    const onclick = (event) =>
      (event.detail && !event.target.closest(".tag") ? marks[nearest(buttons, event)] : mark).onclick?.();
    return h(
      "button.mark",
      { ...attributes, class: mark.lit ? "lit" : mark.trouble && "trouble", onclick, disabled: !mark.onclick },
      shot.photo && mark.outline?.length > 2 && polygon(mark.outline),
      !shot.photo && mark.face && art(mark.face),
      mark.text && h("span.tag", {}, shot.photo && mark.face && amountArt(mark.face), mark.text),
    );
  });
  const ground = shot.photo ? photo(shot.photo, alt) : h("div.cloth");
  const tapped = ({ offsetX, offsetY }) =>
    onTable((offsetX / ground.clientWidth) * shot.width, (offsetY / ground.clientHeight) * shot.height);
  ground.classList.toggle("tappable", Boolean(onTable));
  ground.onclick = onTable ? tapped : null;
  const outline = area && h("div.area");
  const frame = h("div.picture", { class: !shot.photo && "drawn" }, ground, outline, buttons);
  const resized = new ResizeObserver(() => {
    if (!frame.isConnected) resized.disconnect();
    else if (frame.clientWidth) {
      arrange(frame, ground, buttons, shot, marks, closeUp && rings.length > 0 && rings);
      if (area) place(outline, partOf(ground, area));
    }
  });
  resized.observe(frame);
  return frame;
}

/** In the picture's own pixels. `arrange` says which of them its ring spans. */
function polygon(corners) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("class", "outline");
  for (const _ of ["dark edge", "line"]) {
    svg.appendChild(document.createElementNS(svg.namespaceURI, "polygon")).setAttribute("points", corners.join(" "));
  }
  return svg;
}

function nearest(buttons, { clientX, clientY }) {
  const distances = buttons.map((button) => {
    const { left, top, width, height } = button.getBoundingClientRect();
    return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
  });
  return distances.indexOf(Math.min(...distances));
}

const partOf = ({ offsetLeft, offsetTop, offsetWidth, offsetHeight }, { left, top, right, bottom }) => ({
  left: offsetLeft + left * offsetWidth,
  top: offsetTop + top * offsetHeight,
  width: (right - left) * offsetWidth,
  height: (bottom - top) * offsetHeight,
});

/** Photos are never cached, so the element is kept: a new one would blink while it loads again. */
function photo(src, alt) {
  if (shown?.getAttribute("src") !== src || (shown.complete && !shown.naturalWidth)) {
    shown = h("img", { src, draggable: "false" });
  }
  shown.alt = alt;
  return shown;
}

function arrange(frame, ground, buttons, shot, marks, closeUp) {
  const [width, height] = [frame.clientWidth, frame.clientHeight];
  let scale = Math.min(width / shot.width, height / shot.height);
  let [middleX, middleY] = [shot.width / 2, shot.height / 2];
  if (closeUp) {
    const span = (axis) => [
      Math.min(...closeUp.map((mark) => mark[axis] - mark.radius)),
      Math.max(...closeUp.map((mark) => mark[axis] + mark.radius)),
    ];
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const room = Math.min((width * 0.8) / (right - left), (height * 0.72) / (bottom - top));
    const filled = Math.max(width / shot.width, height / shot.height);
    const seen = Math.min((width * 0.96) / (right - left), (height * 0.94) / (bottom - top));
    scale = Math.max(scale, Math.min(filled, seen), Math.min(room, scale * MOST_ZOOM));
    [middleX, middleY] = [(left + right) / 2, (top + bottom) / 2];
  }
  const offset = (room, size, middle) =>
    size <= room ? (room - size) / 2 : Math.min(0, Math.max(room - size, room / 2 - middle));
  const left = offset(width, shot.width * scale, middleX * scale);
  const top = offset(height, shot.height * scale, middleY * scale);
  place(ground, { left, top, width: shot.width * scale, height: shot.height * scale });

  const rings = marks.map((mark) => {
    const size = Math.max(26, mark.radius * scale * 2.3);
    return around(left + mark.x * scale, top + mark.y * scale, size, size);
  });
  const whole = frame.getBoundingClientRect();
  const overlays = [...frame.parentElement.querySelectorAll(".ribbon, .inset, .zoom")].map((overlay) => {
    const box = overlay.getBoundingClientRect();
    return { left: box.left - whole.left, top: box.top - whole.top, width: box.width, height: box.height };
  });
  const taken = [...rings, ...overlays];
  buttons.forEach((button, index) => {
    place(button, rings[index]);
    const [{ x, y }, side] = [marks[index], rings[index].width / scale];
    button.querySelector(".outline")?.setAttribute("viewBox", [x - side / 2, y - side / 2, side, side].join(" "));
    const tag = button.querySelector(".tag");
    if (!tag) return;
    const spot = freeSpot(rings[index], tag, taken, { left: 0, top: 0, width, height });
    taken.push(spot);
    place(tag, { left: spot.left - rings[index].left, top: spot.top - rings[index].top });
  });
}

/** The side of the ring where its label hides least. */
function freeSpot(ring, { offsetWidth: width, offsetHeight: height }, taken, frame) {
  const spots = DIRECTIONS.map(([across, down]) =>
    around(
      ring.left + ring.width / 2 + (across * (ring.width + width - 8)) / 2,
      ring.top + ring.height / 2 + (down * (ring.height + height - 8)) / 2,
      width,
      height,
    ),
  );
  const cost = (spot) =>
    taken.reduce((sum, other) => sum + (other === ring ? 0 : overlap(padded(spot), other)), 0) +
    3 * (width * height - overlap(spot, frame));
  return spots.reduce((best, spot) => (cost(spot) < cost(best) - 1 ? spot : best));
}

const around = (x, y, width, height) => ({ left: x - width / 2, top: y - height / 2, width, height });

// A label that touches a neighbour could be taken for the neighbour's.
const padded = ({ left, top, width, height }) =>
  around(left + width / 2, top + height / 2, width + 14, height + 14);

const overlap = (a, b) =>
  Math.max(0, Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left)) *
  Math.max(0, Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top));

function place(element, box) {
  for (const [side, pixels] of Object.entries(box)) element.style[side] = `${pixels}px`;
}
