import { ChevronRight } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { link, redirect, segments } from "../state/route";

interface TopicProps {
  kind: "routes" | "schemas";
  name: string;
  heading: ComponentChildren;
  children: ComponentChildren;
}

/** A row that opens when the address names it. Others stay open, so that the page never shifts under the reader. */
export function Topic({ kind, name, heading, children }: TopicProps): VNode {
  const named = segments.value[1] === kind && segments.value[2] === name;
  const [open, setOpen] = useState(named);
  const [row, chosenHere] = [useRef<HTMLElement>(null), useRef(false)];
  useLayoutEffect(() => {
    if (named && !chosenHere.current) {
      setOpen(true);
      row.current?.focus({ preventScroll: true });
      // The page may be too short to scroll that far until the topic has been drawn.
      requestAnimationFrame(() => row.current?.scrollIntoView());
    }
    chosenHere.current = false;
  }, [named]);
  const toggle = (event: MouseEvent): void => {
    event.preventDefault();
    // Selecting a path with the mouse ends in a click.
    const selection = getSelection();
    if (event.detail > 0 && selection?.toString() && row.current?.contains(selection.anchorNode)) return;
    chosenHere.current = !open && !named;
    setOpen(!open);
    if (!open || named) redirect(open ? link("api") : link("api", kind, name));
  };
  return (
    <details class="topic" open={open}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control */}
      <summary ref={row} onClick={toggle}>
        <ChevronRight />
        {heading}
      </summary>
      {open && <div class="topic-body">{children}</div>}
    </details>
  );
}
