import { signal } from "@preact/signals";
import { createContext } from "preact";
import { causeOf, isRefusal } from "../api/client";
import { openEvents } from "../api/events";
import type { AgoraEvent } from "../api/types";
import { loadSession, session } from "./session";
import { apply, catchUpOnTrade, loadAgents, loadSnapshot, type Snapshot } from "./snapshot";
import { paced, sleep, visible } from "./timing";

/** Gets each event, and undefined when any may have been missed. */
type Listener = (event?: AgoraEvent) => void;

/** Events do not carry stock, prices or presence. After these, the agents are read again. */
export function touchesAgents({ type }: AgoraEvent): boolean {
  return ["receipt", "approval", "order", "agent", "clock", "cleared"].includes(type);
}

/** A restock in real time has no event at all. */
const agentsStaleMillis = 30_000;
const retryMillis = 2000;

function touchesTrade({ type, message }: AgoraEvent): boolean {
  return type === "receipt" || type === "order" || Boolean(message?.offers);
}

/** Whether an event can be applied to a snapshot. If not, a new one is read. */
function continues({ lastEvent }: Snapshot, { id, type, change }: AgoraEvent): boolean {
  if (type === "reset") return false;
  if (session.peek()?.role !== "owner") return id === lastEvent + 1;
  // An owner's feed skips the events of others. A buyer that comes or goes takes its conversation along.
  return change !== "put" && change !== "transferred";
}

/** The agora that the address names, if it names one. */
export const MarketContext = createContext<Market | undefined>(undefined);

/** One agora, kept current by its events. Each connection begins from a fresh snapshot. */
export class Market {
  readonly view = signal<Snapshot | undefined>();
  readonly link = signal<"connecting" | "live" | "offline" | "refused">("connecting");
  readonly fault = signal<string | undefined>();
  readonly listeners = new Set<Listener>();

  private snapshot?: Snapshot;
  private readonly life = new AbortController();

  constructor(readonly name: string) {}

  /** Follows the agora until the returned function is called. */
  watch(): () => void {
    void this.keepConnected();
    const timer = setInterval(() => document.hidden || this.refreshAgents(), agentsStaleMillis);
    return () => {
      clearInterval(timer);
      this.life.abort();
    };
  }

  private async keepConnected(): Promise<void> {
    for (let failures = 0; !this.life.signal.aborted; ) {
      await visible();
      const connection = new AbortController();
      const signal = AbortSignal.any([connection.signal, this.life.signal]);
      // A browser has six connections to a server, which hidden tabs must not use up.
      document.addEventListener("visibilitychange", () => connection.abort(), { signal });
      try {
        await this.follow(signal);
        await sleep(100);
      } catch (error) {
        if (signal.aborted) continue;
        failures = this.link.value === "live" ? 1 : failures + 1;
        this.fail(error);
        await sleep(Math.min(5000, 250 * 1.5 ** failures));
      } finally {
        connection.abort();
      }
    }
  }

  /** Returns when the snapshot must be read again. */
  private async follow(signal: AbortSignal): Promise<void> {
    const snapshot = await loadSnapshot(this.name, signal);
    const events = await openEvents(this.name, snapshot.lastEvent, signal);
    if (this.link.value === "offline") void loadSession();
    this.snapshot = snapshot;
    [this.view.value, this.link.value, this.fault.value] = [{ ...snapshot }, "live", undefined];
    this.tell();
    for await (const event of events) {
      if (!continues(snapshot, event)) return;
      apply(snapshot, event);
      if (touchesAgents(event)) this.refreshAgents();
      if (touchesTrade(event) && event.id > snapshot.tradedUpTo) this.refreshTrade();
      this.publish();
      this.tell(event);
    }
    throw new Error("the stream has ended");
  }

  private fail(error: unknown): void {
    this.fault.value = causeOf(error);
    this.link.value = isRefusal(error) ? "refused" : "offline";
    if (isRefusal(error)) this.view.value = undefined;
  }

  private tell(event?: AgoraEvent): void {
    for (const listener of this.listeners) listener(event);
  }

  private readonly publish = paced(200, () => {
    if (this.snapshot) this.view.value = { ...this.snapshot };
  });

  private readonly refreshAgents = this.refresher(300, async (snapshot) => {
    snapshot.agents = await loadAgents(this.name, this.life.signal);
  });

  private readonly refreshTrade = this.refresher(200, (snapshot) => catchUpOnTrade(snapshot, this.life.signal));

  /** Returns a function that asks for a part of the snapshot to be read again. Once the stream is lost, all of it is. */
  private refresher(restMillis: number, read: (snapshot: Snapshot) => Promise<void>): () => void {
    const refresh: () => void = paced(restMillis, async () => {
      if (!this.snapshot || this.link.value !== "live" || this.life.signal.aborted) return;
      await read(this.snapshot).then(
        () => void this.publish(),
        () => setTimeout(refresh, retryMillis),
      );
    });
    return refresh;
  }
}
