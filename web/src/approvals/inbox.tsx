import { Inbox } from "lucide-preact";
import type { VNode } from "preact";
import type { Snapshot } from "../state/snapshot";
import { Empty } from "../ui/basics";
import { useTitle } from "../ui/hooks";
import { pageOf } from "../ui/paging";
import { ApprovalHistory } from "./history";
import { PendingApprovals } from "./pending";

export function Approvals({ view }: { view: Snapshot }): VNode {
  useTitle("Approvals", view.agora.title);
  const { shown, pager } = pageOf([...view.approvals.values()], 20, "page");
  return (
    <div class="page narrow">
      <header class="page-head">
        <div>
          <h1>Approvals</h1>
          <p class="muted">Purchases that wait for a person. Their money and stock are reserved until you decide.</p>
        </div>
      </header>
      <PendingApprovals view={view} approvals={shown} />
      {pager}
      {shown.length === 0 && (
        <div class="card">
          <Empty icon={Inbox} title="Nothing waits for approval">
            A purchase comes here when its buyer has a condition such as <code>"approval": "$total &gt; 15"</code>.
          </Empty>
        </div>
      )}
      <ApprovalHistory agora={view.agora.id} />
    </div>
  );
}
