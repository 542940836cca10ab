import { useEffect, useState } from "preact/hooks";
import { api, bodyOf } from "../api/client";
import { matches } from "../ui/paging";

const typingMillis = 200;
const [mostSellers, mostWares, mostNames, longestSearch] = [50, 20, 50, 200];

/** Returns names on sale that fit what has been typed of one. It asks for none until a field has had the focus. */
export function useCompletions(agora: string, begun: string | undefined): string[] {
  const [names, setNames] = useState<string[]>([]);
  useEffect(() => {
    if (begun === undefined) return undefined;
    const life = new AbortController();
    const load = async (): Promise<void> => {
      const query = { search: begun.slice(0, longestSearch), limit: mostSellers, wares: mostWares };
      const { items } = await bodyOf(
        api.GET("/v1/agoras/{agora}/agents", { params: { path: { agora }, query }, signal: life.signal }),
      );
      const found = new Set(items.flatMap(({ catalog = [] }) => catalog.map(({ item }) => item)));
      // A seller that is found by its own name comes with all of its wares.
      const fitting = [...found].filter((name) => matches(name, begun));
      setNames(fitting.slice(0, mostNames).sort((a, b) => a.localeCompare(b)));
    };
    // A field works without completions.
    const timer = setTimeout(() => load().catch(() => undefined), typingMillis);
    return () => {
      clearTimeout(timer);
      life.abort();
    };
  }, [agora, begun]);
  return names;
}
