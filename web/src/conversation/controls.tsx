import { Eraser, Pause, Pencil, Play, StepForward, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { commands } from "../api/commands";
import type { Agent, Flow, Summary } from "../api/types";
import { link } from "../state/route";
import { mayControl } from "../state/session";
import { Command } from "../ui/command";

const engineTriggers = ["planned", "replied", "ended"];

interface ControlsProps {
  agora: string;
  name: string;
  agent?: Agent;
  summary?: Summary;
  flow?: Flow;
  clearable: boolean;
  damaged: boolean;
}

export function Controls({ agora, name, agent, summary, flow, clearable, damaged }: ControlsProps): VNode {
  const over = !agent || summary?.status === "finished";
  const paused = summary?.status === "paused";
  // Until its goals are confirmed, a call would change nothing.
  const stuck = over || (summary?.unconfirmed && !paused);
  // A remote buyer makes its own plans. A call only ends its pause.
  const driven = !agent?.remote || paused;
  const question = {
    title: `Clear the conversation of ${name}?`,
    consequence: "Its record is deleted, and the next call begins a new mission. Receipts stay in the ledger.",
  };
  const clear = (
    <Command label="Clear" icon={Eraser} disabled={!clearable} confirm={question} act={() => commands.clear(agora, name)} />
  );
  if (damaged) return <div class="tools">{clear}</div>;
  return (
    <div class="tools">
      {!over &&
        triggersFrom(summary?.state, flow).map((trigger) => (
          <Command
            key={trigger}
            label={trigger}
            icon={Zap}
            hint="Fire this trigger"
            act={() => commands.fire(agora, name, trigger)}
          />
        ))}
      {agent && mayControl.value && (
        <a class="button" href={link("agoras", agora, "agents", name, "edit")}>
          <Pencil /> Edit
        </a>
      )}
      {clear}
      {/* On a phone these stay together on one line. */}
      <div class="tools">
        <Command label="Pause" icon={Pause} disabled={over || paused || !summary} act={() => commands.pause(agora, name)} />
        {!agent?.remote && (
          <Command label="Step" icon={StepForward} hint="Make one plan" disabled={stuck} act={() => commands.step(agora, name)} />
        )}
        {driven && (
          <Command
            label="Run"
            icon={Play}
            look="primary"
            hint="Go on to the end"
            disabled={stuck}
            act={() => commands.run(agora, name)}
          />
        )}
      </div>
    </div>
  );
}

function triggersFrom(state: string | undefined, flow?: Flow): string[] {
  const open = flow?.transitions.filter(({ source }) => state && (source.includes(state) || source.includes("*"))) ?? [];
  return [...new Set(open.map(({ trigger }) => trigger))].filter((trigger) => !engineTriggers.includes(trigger));
}
