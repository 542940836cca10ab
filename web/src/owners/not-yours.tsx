import { SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { isRefusal } from "../api/client";
import { session, signOut } from "../state/session";

/** Catches the refusal of an approval or an order that does not exist, or is another owner's. */
export function nullIfUnknown(error: unknown): null {
  if (isRefusal(error) && error.status === 404) return null;
  throw error;
}

interface NotYoursProps {
  kind: "agora" | "approval" | "order";
  id: string;
  /** The address of the caller's own things of this kind. */
  back: string;
}

/** The server tells an owner the same of what is another's as of what does not exist, and so must the page. */
export function NotYours({ kind, id, back }: NotYoursProps): VNode {
  const owner = session.value?.owner;
  return (
    <div role="alert" class="empty not-yours">
      <SearchX />
      <h1>{owner ? `This ${kind} is not yours` : `There is no ${kind} ${id}`}</h1>
      {owner && <p class="muted">{`You are signed in as ${owner}. The ${kind} ${id} is somebody else's, or does not exist.`}</p>}
      <div class="tools">
        {owner && (
          <button type="button" class="button" onClick={signOut}>
            Use another token
          </button>
        )}
        <a class="button" href={back}>
          {`See ${owner ? "your" : "all"} ${kind === "agora" ? kind : `${kind}s`}`}
        </a>
      </div>
    </div>
  );
}
