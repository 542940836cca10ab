import type { VNode } from "preact";
import { BuyerForm } from "../buyer/form";
import { link } from "../state/route";
import { mayControl } from "../state/session";
import type { Snapshot } from "../state/snapshot";
import { Pending } from "../ui/basics";
import { useTitle } from "../ui/hooks";

export function NewBuyer({ view }: { view: Snapshot }): VNode {
  const { id, title } = view.agora;
  useTitle("New buyer", title);
  if (!mayControl.value) return <Pending fault="A viewer's token cannot add a buyer." />;
  return (
    <div class="page narrow">
      <header class="page-head">
        <div>
          <a class="crumb" href={link("agoras", id)}>
            {title}
          </a>
          <h1>New buyer</h1>
        </div>
      </header>
      <BuyerForm view={view} />
    </div>
  );
}
