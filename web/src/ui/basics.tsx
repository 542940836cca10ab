import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

export type Tone = "plain" | "good" | "bad" | "warn" | "info";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface CardProps {
  title: string;
  note?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, tools, children }: CardProps): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span class="muted">{note}</span>}
        {tools && <div class="tools">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Stat({ label, note, children }: { label: string; note?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd class="figure">{children}</dd>
      <dd class="muted">{note}</dd>
    </div>
  );
}

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <div class="muted">{children}</div>}
    </div>
  );
}

/** Stands in for what is not there yet, or says why it will not come. */
export function Pending({ fault }: { fault?: string }): VNode {
  return fault ? (
    <div role="alert">
      <h1 class="stand-in">Not available</h1>
      <Empty icon={CircleAlert} title="This cannot be shown">
        {fault.includes("\n") ? <pre class="cause">{fault}</pre> : <p class="cause">{fault}</p>}
        <a href="#/">Back to the start</a>
      </Empty>
    </div>
  ) : (
    <div class="loading" role="status">
      <LoaderCircle class="spin" /> Loading…
    </div>
  );
}

/** The colour comes from the name, so that an agent looks the same everywhere. */
export function Avatar({ name }: { name: string }): VNode {
  const letters = [...name];
  const hash = letters.reduce((sum, letter) => (sum * 206 + (letter.codePointAt(0) ?? 0)) % 3607, 0);
  return (
    <span class="avatar" style={{ "--hue": (hash * 137) % 360 }} aria-hidden="true">
      {letters[0]?.toUpperCase()}
    </span>
  );
}

/** A long text scrolls, which the keyboard can do once it has the focus. */
export function tabIndexOf(text = ""): 0 | undefined {
  return text.length > 300 || text.split("\n").length > 6 ? 0 : undefined;
}

/** Text as it was written. */
export function Verbatim({ look, children }: { look?: string; children: string }): VNode {
  return (
    <pre class={look} tabIndex={tabIndexOf(children)}>
      {children}
    </pre>
  );
}
