import { signal } from "@preact/signals";
import { api, bodyOf, causeOf, isRefusal } from "../api/client";
import type { AgoraEvent, Entry, Flow, Summary } from "../api/types";
import type { Market } from "./market";
import { session } from "./session";
import { keyOf } from "./snapshot";
import { paced } from "./timing";

const retryMillis = 2000;

export interface Story {
  summary: Summary;
  entries: Entry[];
  flow?: Flow;
}

/** One agent's conversation, of which only what is new is fetched. */
export class ConversationRecord {
  /** Undefined until it is known, and null if there is no conversation that can be read. */
  readonly story = signal<Story | null | undefined>();
  readonly fault = signal<string | undefined>();

  private readonly life = new AbortController();
  private doubted = false;

  constructor(
    private readonly market: Market,
    private readonly agent: string,
  ) {}

  /** Follows the conversation until the returned function is called. */
  watch(): () => void {
    const listener = (event?: AgoraEvent): void => {
      this.doubted ||= !event;
      if (!event || this.concerns(event)) this.refresh();
    };
    this.market.listeners.add(listener);
    this.refresh();
    return () => {
      this.market.listeners.delete(listener);
      this.life.abort();
    };
  }

  /** A seller's messages are announced as part of the buyer's conversation. */
  private concerns({ agent, message }: AgoraEvent): boolean {
    const names = [agent, message?.from, message?.targetAgent, message?.receipt?.seller];
    return names.some((name) => name && keyOf(name) === keyOf(this.agent));
  }

  /** An owner may not read what a seller has said to others. */
  private isWithheld(): boolean {
    return session.peek()?.role === "owner" && this.market.view.peek()?.agents.get(keyOf(this.agent))?.role === "seller";
  }

  private readonly refresh: () => void = paced(200, async () => {
    // After a lost connection, the server may have other data under the same numbers.
    const known = this.doubted ? undefined : this.story.value;
    this.doubted = false;
    try {
      this.story.value = this.isWithheld() ? null : await this.extend(known ?? undefined);
      this.fault.value = undefined;
    } catch (error) {
      if (this.life.signal.aborted) return;
      this.fault.value = isRefusal(error, "no_conversation") ? undefined : causeOf(error);
      if (isRefusal(error)) this.story.value = null;
      // The stream may have outlived this call, and then nothing else would bring what is missing.
      else if (this.market.link.value === "live") setTimeout(this.refresh, retryMillis);
    }
  });

  private async extend(known?: Story): Promise<Story> {
    const path = { agora: this.market.name, agent: this.agent };
    const query = { limit: 500, cursor: String(known?.entries.length ?? 0) };
    const { items, next, summary, flow } = await bodyOf(
      api.GET("/v1/agoras/{agora}/conversations/{agent}/entries", { params: { path, query }, signal: this.life.signal }),
    );
    if (known && known.summary.mission !== summary.mission) return this.extend();
    const story = { summary, entries: [...(known?.entries ?? []), ...items], flow: known?.flow ?? flow };
    return next ? this.extend(story) : story;
  }
}
