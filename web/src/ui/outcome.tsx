import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Tone } from "./basics";

/** Says how something has ended. Where it replaces the button that ended it, it takes over the keyboard's focus. */
export function Outcome({ tone, focused, children }: { tone: Tone; focused: boolean; children: ComponentChildren }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (focused) element.current?.focus();
  }, [focused]);
  return (
    <div ref={element} class={`notice outcome ${tone}`} role="status" tabIndex={-1}>
      {children}
    </div>
  );
}
