import type { VNode } from "preact";
import { api, bodyOf } from "../api/client";
import type { Agent, AgoraEvent } from "../api/types";
import { Catalog } from "../market/catalog";
import { Prices } from "../market/prices";
import { Trades, turnoverNote } from "../market/trades";
import type { Story } from "../state/record";
import { useResource } from "../state/resource";
import { session } from "../state/session";
import { keyOf, type Snapshot } from "../state/snapshot";
import { Pending } from "../ui/basics";
import { useFormats } from "../ui/format";
import { Timeline } from "./timeline";

/** A built-in seller keeps no record of its own: what it said is in its buyers' conversations. */
export function Shop({ view, name, agent, story }: { view: Snapshot; name: string; agent?: Agent; story?: Story }): VNode {
  const [agora, formats] = [view.agora.id, useFormats()];
  const { value: activity, fault } = useResource(
    (signal) =>
      bodyOf(api.GET("/v1/agoras/{agora}/agents/{agent}/activity", { params: { path: { agora, agent: name } }, signal })),
    [agora, name],
    { refreshOn: (event) => sellersIn(event).some((seller) => seller && keyOf(seller) === keyOf(name)) },
  );
  const failure = story?.entries.findLast((entry) => entry.prompt)?.error;
  return (
    <>
      {failure && <p class="notice bad">The last call of its model failed: {failure}</p>}
      <div class="columns aside-first shop">
        <div>
          {activity ? (
            <>
              <Prices prices={activity.prices} begun={view.summaries.size > 0} />
              <Trades
                agora={agora}
                title={session.value?.owner ? "Sales to your buyers" : "Sales"}
                activity={activity}
                summary={`${formats.money(activity.turnover)} from ${turnoverNote(activity, formats)}`}
              />
            </>
          ) : (
            <Pending fault={fault} />
          )}
          {story && <Timeline key={story.summary.mission} story={story} />}
        </div>
        <aside>{agent?.listed && <Catalog agora={agora} seller={agent} />}</aside>
      </div>
    </>
  );
}

/** Those whose sales or prices an event may change. */
function sellersIn({ message, order }: AgoraEvent): (string | undefined)[] {
  return [message?.offers && message.from, message?.receipt?.seller, order?.seller];
}
