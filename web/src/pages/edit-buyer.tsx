import { FileClock, Trash2, UserX } from "lucide-preact";
import type { VNode } from "preact";
import { buyers } from "../api/buyers";
import { useDraft } from "../buyer/draft";
import { BuyerForm, draftName } from "../buyer/form";
import { useResource } from "../state/resource";
import { agentLink, go, link } from "../state/route";
import { mayAdminister, mayControl } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Empty, Pending } from "../ui/basics";
import { Command } from "../ui/command";
import { useTitle } from "../ui/hooks";

export function EditBuyer({ view, name }: { view: Snapshot; name: string }): VNode {
  const agora = view.agora.id;
  const { value: settings, fault, refresh } = useResource((signal) => buyers.settings(agora, name, signal), [agora, name]);
  const draft = useDraft(draftName(agora, name), {});
  useTitle(`Edit ${settings?.name ?? name}`, view.agora.title);
  if (!mayControl.value) return <Pending fault="A viewer's token cannot edit a buyer." />;
  if (!settings) return <Pending fault={fault} />;

  const { hasFile, overridden, removed, otherKeys, refusal } = settings;
  const then = async (change: Promise<unknown>, stay: boolean): Promise<void> => {
    await change;
    draft.discard();
    if (!stay) return go(link("agoras", agora));
    refresh();
    // The button that was pressed goes away.
    document.querySelector("main")?.focus();
  };
  const remove = {
    title: `Remove ${settings.name}?`,
    consequence: `Its conversation is deleted too, and receipts stay in the ledger.${hasFile ? " Its file is left as it is." : ""}`,
  };
  const restore = {
    title: `Go back to the file of ${settings.name}?`,
    consequence: "All that was changed here or over the API is undone.",
  };
  return (
    <div class="page narrow">
      <header class="page-head">
        <div>
          <a class="crumb" href={removed ? link("agoras", agora) : agentLink(agora, settings.name)}>
            {removed ? view.agora.title : settings.name}
          </a>
          <h1>Edit {settings.name}</h1>
        </div>
        <div class="tools">
          {hasFile && overridden && mayAdminister.value && (
            <Command
              label="Restore from file"
              icon={FileClock}
              confirm={removed ? undefined : restore}
              act={() => then(buyers.restore(agora, name), true)}
            />
          )}
          {!removed && (
            <Command
              label="Remove"
              icon={Trash2}
              confirm={remove}
              act={() => then(buyers.remove(agora, name), hasFile && mayAdminister.value)}
            />
          )}
        </div>
      </header>
      {removed ? (
        <div class="card" role="status">
          <Empty icon={UserX} title={`${settings.name} has been removed`}>
            Its file is still in the workspace, and is ignored until you restore the buyer here.
          </Empty>
        </div>
      ) : (
        <>
          {(hasFile || otherKeys) && (
            <p class="muted">
              {hasFile &&
                (overridden
                  ? "These settings are used in place of the buyer's file. "
                  : "Once you save, these settings are used in place of the buyer's file. ")}
              {otherKeys && `Its other keys stay as they are: ${otherKeys.join(", ")}.`}
            </p>
          )}
          {refusal && <p class="notice warn">You cannot save this buyer as it stands: {refusal}.</p>}
          <BuyerForm view={view} settings={settings} />
        </>
      )}
    </div>
  );
}
