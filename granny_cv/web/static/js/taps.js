// The second half of a double tap must not land on whatever the first half brought up.
const SOON = 400; // ms
const NEAR = 30; // px
let last = null;

export const isSecondTap = ({ timeStamp, clientX, clientY }) =>
  last !== null && timeStamp - last.time < SOON && Math.hypot(clientX - last.x, clientY - last.y) < NEAR;

export function guardTaps() {
  const guard = (event) => {
    const target = event.target.closest("button, summary, .tappable, .choice");
    if (!target || !event.detail) return; // a key press has no `detail`
    // A label passes its click on to its box, and one face may be entered several times in a row.
    const repeats = target.matches(".choice") ? target : target.dataset.repeats && target.dataset.key;
    if (isSecondTap(event) && !(repeats && repeats === last.repeats)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { time: event.timeStamp, x: event.clientX, y: event.clientY, repeats };
    }
  };
  addEventListener("click", guard, { capture: true });
}
