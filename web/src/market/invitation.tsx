import { Play } from "lucide-preact";
import type { VNode } from "preact";
import { commands } from "../api/commands";
import type { Agent, Agora } from "../api/types";
import { agentLink, go } from "../state/route";
import { mayControl } from "../state/session";
import { Command } from "../ui/command";
import { goalText, useFormats } from "../ui/format";

/** The one button of a first visit. */
export function Invitation({ agora, buyer }: { agora: Agora; buyer: Agent }): VNode | null {
  const formats = useFormats();
  if (!mayControl.value) return null;
  const run = async (): Promise<void> => {
    await commands.run(agora.id, buyer.id);
    go(agentLink(agora.id, buyer.name));
  };
  const purse = buyer.budget && buyer.budget !== "unlimited" ? `${formats.money(buyer.budget)} and ` : "";
  return (
    <section class="invitation" aria-label="Start here">
      <div>
        <h2>
          Send {buyer.name} to {agora.title}
        </h2>
        <p>
          {buyer.name} has {purse}a shopping list. See whom it asks, what it is offered and why it buys.
          {buyer.model === "builtin" && " This needs no model and no key."}
        </p>
        <ul class="tags">
          {buyer.goals?.slice(0, 5).map((goal, i) => (
            <li key={i}>{goalText(goal, formats)}</li>
          ))}
        </ul>
      </div>
      <Command label={`Run ${buyer.name}`} icon={Play} look="large" act={run} />
    </section>
  );
}
