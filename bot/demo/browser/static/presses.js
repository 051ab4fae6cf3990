// Protection of a press from changes to the page.

const MAX_PRESS_MILLISECONDS = 1500;

const pendingChanges = [];
let pressTimer = null;
let previousClickKey;

/** Call `change` now, or after the press in progress: if its control moved or was replaced, the click would be lost. */
export function runAfterPress(change) {
  if (pressTimer === null) change();
  else pendingChanges.push(change);
}

function deferChanges(milliseconds) {
  clearTimeout(pressTimer);
  pressTimer = setTimeout(() => {
    pressTimer = null;
    pendingChanges.splice(0).forEach((change) => change());
  }, milliseconds);
}

addEventListener("pointerdown", () => deferChanges(MAX_PRESS_MILLISECONDS));
addEventListener("keydown", ({ key, target }) => {
  if (key === " " && target.matches("button")) deferChanges(MAX_PRESS_MILLISECONDS);
});
addEventListener("click", () => deferChanges(0), { capture: true });
addEventListener("pointercancel", () => deferChanges(0));

// The first click of a double click can close a menu or move the view. The second must not press another control.
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest('button, a, [role="option"]');
    const key = control?.id.replace(/^control-\d+/, "") || control;
    if (control && event.detail > 1 && key !== previousClickKey) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      previousClickKey = key;
    }
  },
  { capture: true },
);
