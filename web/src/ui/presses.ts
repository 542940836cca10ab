const doubleTapMillis = 350;
const doubleTapPixels = 30;

/**
 * Keeps the second half of a double click, and an Enter that is held down, from every button but those of the class
 * "repeats". A button cannot see to that itself: its work may be over by then, or another may have taken its place.
 */
export function ignoreRepeatedPresses(): void {
  let last: MouseEvent | undefined;
  const onClick = (event: MouseEvent): void => {
    // A click without a count comes from the keyboard.
    if (event.detail === 0) return;
    if (event.detail > 1 || (last && isSecondTap(last, event))) ignore(event);
    last = event;
  };
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

/** Not every phone counts taps. */
function isSecondTap(first: MouseEvent, second: MouseEvent): boolean {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < doubleTapMillis && distance < doubleTapPixels;
}

function ignore(event: Event): void {
  if (!(event.target instanceof Element && event.target.closest(".button:not(.repeats)"))) return;
  event.preventDefault();
  event.stopPropagation();
}
