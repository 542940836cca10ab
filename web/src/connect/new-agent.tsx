import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api, bodyOf, isRefusal, Refusal } from "../api/client";
import type { Agent } from "../api/types";
import { useCompletions } from "../buyer/completions";
import { setParams } from "../state/route";
import { mayAdminister } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { useAction } from "../ui/action";

async function addRemoteAgent(agora: string, form: FormData): Promise<Agent> {
  const field = (name: string): string => String(form.get(name) ?? "").trim();
  const params = { path: { agora, agent: field("name") } };
  // A PUT would replace an agent of that name.
  const taken = await api.GET("/v1/agoras/{agora}/agents/{agent}", { params }).catch((error: unknown) => {
    if (!isRefusal(error, "unknown_agent")) throw error;
  });
  if (taken?.data) {
    const advice = taken.data.remote ? "Choose it above, or use another name." : "Use another name.";
    throw new Refusal(409, "conflict", `There is already an agent named ${taken.data.name}. ${advice}`);
  }
  const goals = [{ item: field("item"), quantity: Number(field("quantity")) }];
  const file = form.has("budget") ? { role: "buyer" as const, budget: field("budget"), goals } : { role: "seller" as const };
  return bodyOf(api.PUT("/v1/agoras/{agora}/agents/{agent}", { params, body: { ...file, remote: true } }));
}

export function NewRemoteAgent({ view, onAdded }: { view: Snapshot; onAdded: (agent: Agent) => void }): VNode {
  const { id: agora, currency } = view.agora;
  const [role, setRole] = useState("buyer");
  const { busy, fault, perform, clearFault } = useAction();
  const [begun, setBegun] = useState<string>();
  const onSale = useCompletions(agora, begun);
  const [added, setAdded] = useState<Agent>();
  // The form gives way once the market's view has the agent, and the list of agents takes over the focus.
  const hasArrived = added !== undefined && view.agents.has(added.id);
  useLayoutEffect(() => {
    if (!hasArrived) return;
    document.querySelector<HTMLElement>(".connect [name=agent]")?.focus();
    onAdded(added);
    setParams({ agent: added.id });
  }, [hasArrived]);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    void perform(async () => setAdded(await addRemoteAgent(agora, form)));
  };
  return (
    <form class="form" onSubmit={submit} onInput={clearFault}>
      <div class="pair">
        <label>
          Name
          <input
            name="name"
            required
            maxLength={64}
            pattern="(?=.*\S)[\p{L}\p{M}\p{N} _\-]+"
            title="Letters, digits, spaces, - and _"
            autocomplete="off"
          />
        </label>
        {mayAdminister.value && (
          <label>
            Role
            <select name="role" value={role} onChange={(event) => setRole(event.currentTarget.value)}>
              <option value="buyer">Buyer</option>
              <option value="seller">Seller</option>
            </select>
          </label>
        )}
      </div>
      {role === "buyer" && (
        <div class="pair">
          <label>
            Budget in {currency}
            <input name="budget" required inputMode="decimal" autocomplete="off" />
          </label>
          <fieldset>
            <legend>What it may buy</legend>
            <div class="wanted">
              <input name="quantity" type="number" required min={1} defaultValue="1" aria-label="Quantity" />
              <input
                name="item"
                required
                list="items-on-sale"
                aria-label="Item"
                placeholder="Item"
                autocomplete="off"
                onFocus={(event) => setBegun(event.currentTarget.value)}
                onInput={(event) => setBegun(event.currentTarget.value)}
              />
            </div>
            <datalist id="items-on-sale">
              {onSale.map((item) => (
                <option key={item} value={item} />
              ))}
            </datalist>
          </fieldset>
        </div>
      )}
      {fault && (
        <p class="notice bad cause" role="alert">
          {/* The server places a mistake by its line in an agent's file, which this form does not show. */}
          {fault.replace(/^.*?:\d+:\d+: /gm, "")}
        </p>
      )}
      <div class="tools">
        <button type="submit" class="button primary" aria-disabled={busy}>
          <Plus /> Add the agent
        </button>
        <small>{role === "buyer" ? "You can add more goals on its page." : "A seller sends its own catalog."}</small>
      </div>
    </form>
  );
}
