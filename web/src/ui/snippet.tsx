import { Check, Copy } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";

/** Makes a text one word to a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w%./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Text to copy. Its name completes "Copy …", where a page has several. */
export function Snippet({ text, name, busy }: { text: string; name?: string; busy?: boolean }): VNode {
  const [source, [copied, setCopied]] = [useRef<HTMLPreElement>(null), useState<string>()];
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // A page that is not served by TLS or from this machine has no clipboard.
      if (source.current) getSelection()?.selectAllChildren(source.current);
    }
  };
  const label = [copied === text ? "Copied" : "Copy", name].filter(Boolean).join(" ");
  return (
    <div class="example-call" aria-busy={busy}>
      <pre ref={source}>{text}</pre>
      <button type="button" class="button quiet square" aria-label={label} title="Copy" onClick={copy}>
        {copied === text ? <Check /> : <Copy />}
      </button>
    </div>
  );
}
