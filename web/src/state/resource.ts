import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { causeOf, isRefusal } from "../api/client";
import type { AgoraEvent } from "../api/types";
import { MarketContext } from "./market";
import { paced } from "./timing";

const restMillis = 200;
const retryMillis = 1500;

export interface Resource<T> {
  /** Undefined until the first answer, and after a refusal. An outage leaves the last one in place. */
  value?: T;
  /** Why there is no value. */
  fault?: string;
  /** Whether the value is that of earlier inputs. */
  stale: boolean;
  /** Reads it again, as after a command whose result has no event. */
  refresh: () => void;
}

interface Options {
  /** Picks the events of the open agora after which it is read again. It also is whenever events may have been missed. */
  refreshOn?: (event: AgoraEvent) => boolean;
  /** Leaves the value in place while that of new inputs is read, as a search or a pager should. */
  keepPrevious?: boolean;
  /** How often it is read again while the tab can be seen, for what changes without an event. */
  everyMillis?: number;
}

/**
 * Reads something from the server, anew when the inputs change, and again until it gets an answer:
 *
 *     const { value, fault } = useResource((signal) => bodyOf(api.GET(path, { params, signal })), [agora], { refreshOn });
 *     if (!value) return <Pending fault={fault} />;
 */
export function useResource<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[], options: Options = {}): Resource<T> {
  const market = useContext(MarketContext);
  const latest = useRef({ load, options });
  latest.current = { load, options };
  const [result, setResult] = useState<{ of?: AbortController; value?: T; fault?: string }>({});

  const [life, refresh] = useMemo(() => {
    const life = new AbortController();
    const refresh: () => void = paced(restMillis, async () => {
      if (life.signal.aborted) return;
      try {
        const value = await latest.current.load(life.signal);
        if (!life.signal.aborted) setResult({ of: life, value });
      } catch (error) {
        if (life.signal.aborted) return;
        const [failed, lasting] = [{ of: life, fault: causeOf(error) }, isRefusal(error) && error.status !== 429];
        setResult((last) => (!lasting && last.of === life && last.value !== undefined ? last : failed));
        if (!lasting) setTimeout(refresh, retryMillis);
      }
    });
    return [life, refresh] as const;
  }, [market, ...inputs]);

  useEffect(() => {
    const listener = (event?: AgoraEvent): void => {
      if (!event || latest.current.options.refreshOn?.(event)) refresh();
    };
    market?.listeners.add(listener);
    refresh();
    const timer = options.everyMillis && setInterval(() => document.hidden || refresh(), options.everyMillis);
    return () => {
      clearInterval(timer);
      market?.listeners.delete(listener);
      life.abort();
    };
  }, [life]);

  if (result.of === life) return { value: result.value, fault: result.fault, stale: false, refresh };
  const value = options.keepPrevious ? result.value : undefined;
  return { value, stale: value !== undefined, refresh };
}
