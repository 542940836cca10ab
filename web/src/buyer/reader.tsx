import { CircleHelp, ListChecks, LoaderCircle } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { buyers, type TaskReading } from "../api/buyers";
import { asOfNow, causeOf } from "../api/client";
import { session } from "../state/session";
import { oneWay } from "../ui/format";
import { useNow } from "../ui/hooks";

const slowSeconds = 10;

/** The models that may answer. One without its key would only refuse. */
export function usableModels(): string[] {
  const { models = [], modelsWithoutKey = [] } = session.value ?? {};
  return models.filter((name) => name !== "builtin" && !modelsWithoutKey.includes(name));
}

interface ReaderProps {
  agora: string;
  task: string;
  model: string;
  choose: (model: string) => void;
  take: (reading: TaskReading, task: string) => void;
}

/** Has a model read a task into goals. */
export function Reader({ agora, task, model: chosen, choose, take }: ReaderProps): VNode {
  const [began, setBegan] = useState<number>();
  const [fault, setFault] = useState<string>();
  const call = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => call.current?.abort(), []);
  const models = usableModels();
  const model = models.includes(chosen) ? chosen : models[0];
  if (!model) return <NoModel />;

  const read = async (): Promise<void> => {
    if (call.current) return;
    if (!task.trim()) return setFault("The task is empty.");
    call.current = new AbortController();
    const { signal } = call.current;
    setBegan(Date.now());
    setFault(undefined);
    try {
      take(await buyers.read(agora, model, task, signal), task);
    } catch (error) {
      if (!signal.aborted) setFault(causeOf(error));
    }
    call.current = undefined;
    setBegan(undefined);
  };
  const stop = (event: MouseEvent): void => {
    call.current?.abort();
    (event.currentTarget as HTMLElement).parentElement?.querySelector("button")?.focus();
  };
  return (
    <div class="reader">
      <div class="tools">
        <button type="button" class="button" aria-disabled={began !== undefined} onClick={read}>
          {began ? <LoaderCircle class="spin" /> : <ListChecks />} Read into goals
        </button>
        {began ? (
          <>
            <Waiting model={model} began={began} />
            <button type="button" class="button quiet" onClick={stop}>
              Stop reading
            </button>
          </>
        ) : (
          <label class="check muted">
            with
            <select
              name="reader"
              aria-label="Read with the model"
              value={model}
              onChange={(event) => choose(event.currentTarget.value)}
            >
              {models.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      {fault && (
        <p class="notice bad" role="alert">
          Nothing was read. You can try again, or type the goals below.
          <span class="cause why">{asOfNow(fault)}</span>
        </p>
      )}
    </div>
  );
}

function Waiting({ model, began }: { model: string; began: number }): VNode {
  const seconds = Math.round((useNow() - began) / 1000);
  return (
    <span class="muted">
      <span role="status">
        {seconds < slowSeconds ? `${model} is reading…` : `${model} is slow to answer, and is still reading…`}
      </span>
      {seconds > 1 && ` ${seconds} s`}
    </span>
  );
}

function NoModel(): VNode {
  const { role, modelsWithoutKey = [] } = session.value ?? {};
  const remedy = modelsWithoutKey.length
    ? `The server has no API key for ${modelsWithoutKey.join(", ")}.`
    : "To have them read from the task, add a model to models.JSON.";
  return <p class="muted small reader">No model can read the task here, so type the goals below. {role !== "owner" && remedy}</p>;
}

/** What a reading has left open, and what it has left out. */
export function ReadingNotes({ questions = [], dropped = [] }: { questions?: string[]; dropped?: string[] }): VNode {
  return (
    <>
      {questions.length > 0 && (
        <ul class="notice warn questions" aria-label="Questions">
          {questions.map((question, i) => (
            <li key={i}>
              <CircleHelp /> <span>{oneWay(question)}</span>
            </li>
          ))}
        </ul>
      )}
      {dropped.length > 0 && <p class="muted small">Left out: {oneWay(dropped.join("; "))}</p>}
    </>
  );
}
