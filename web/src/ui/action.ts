import { useRef, useState } from "preact/hooks";
import { asOfNow, causeOf } from "../api/client";

export interface Action {
  busy: boolean;
  /** Why the last attempt failed. */
  fault?: string;
  /** Does the work, unless some is under way, and says whether it succeeded. */
  perform: (work: () => Promise<unknown>) => Promise<boolean>;
  clearFault: () => void;
}

/** For a form that changes something on the server and shows its own errors. A lone button is a Command. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; fault?: string }>({ busy: false });
  // The state changes only with the next drawing, which a quick second press does not wait for.
  const working = useRef(false);
  const perform = async (work: () => Promise<unknown>): Promise<boolean> => {
    if (working.current) return false;
    working.current = true;
    setState({ busy: true });
    const fault = await work().then(() => undefined, causeOf);
    working.current = false;
    setState({ busy: false, fault });
    return fault === undefined;
  };
  const clearFault = (): void => setState(({ busy }) => ({ busy }));
  return { busy: state.busy, fault: state.fault && asOfNow(state.fault), perform, clearFault };
}
