import { ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import type { Entry } from "../api/types";
import { Badge, Verbatim } from "../ui/basics";
import { duration } from "../ui/format";
import type { Setting } from "./lines";

interface EvaluationProps {
  entry: Entry;
  setting: Setting;
  open: boolean;
  toggle: () => void;
}

export function Evaluation({ entry, setting, open, toggle }: EvaluationProps): VNode {
  return (
    <div class="evaluation">
      <button type="button" aria-expanded={open} onClick={toggle}>
        <ChevronRight />
        <strong>{setting.heading}</strong>
        {entry.error && <Badge tone="bad">call failed</Badge>}
        {entry.warning && <Badge tone="warn">prompt cut</Badge>}
        {entry.problem && <Badge tone="bad">unusable reply</Badge>}
        <span class="muted">{usageOf(entry)}</span>
        <span class="hint">Prompt and reply</span>
      </button>
      {entry.error && <p class="notice bad cause">{entry.error}</p>}
      {open && <Inspection entry={entry} setting={setting} />}
    </div>
  );
}

function usageOf({ model, prompttokens = 0, responsetokens = 0, estimated, millis, cost }: Entry): string {
  const tokens = `${estimated ? "about " : ""}${prompttokens.toLocaleString()} tokens in, ${responsetokens.toLocaleString()} out`;
  return [model, prompttokens + responsetokens && tokens, millis && duration(millis), cost && `cost ${cost}`]
    .filter(Boolean)
    .join(" · ");
}

function Inspection({ entry, setting }: { entry: Entry; setting: Setting }): VNode {
  return (
    <div class="inspection">
      {entry.problem && <p class="notice bad">{entry.problem}</p>}
      {entry.warning && <p class="notice warn cause">{entry.warning}</p>}
      {entry.model === "builtin" && (
        <p class="muted small">A built-in agent follows rules. This is what a model in its place would have been asked.</p>
      )}
      <Part title="System" text={setting.system} />
      <Part title="Agora" text={setting.agora} />
      <Part title="Task" text={entry.prompt?.task} />
      <Part title="Memory" text={entry.prompt?.memory} />
      {entry.reasoning && <Part title="Reasoning" text={entry.reasoning} />}
      <Part title="Raw reply" text={entry.response} />
      {entry.calls?.map((call, i) => (
        <Part key={i} title={`Call of ${call.name}`} text={call.arguments} />
      ))}
      {entry.repairs && <Part title="Repairs" text={entry.repairs.join("\n")} />}
      {entry.results !== undefined && <Part title="Results it claims" text={JSON.stringify(entry.results, null, 2)} />}
    </div>
  );
}

function Part({ title, text }: { title: string; text?: string }): VNode {
  return (
    <div class="part">
      <h3>{title}</h3>
      {text ? <Verbatim>{text}</Verbatim> : <p class="muted small">Empty</p>}
    </div>
  );
}
