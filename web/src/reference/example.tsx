import type { VNode } from "preact";
import { allOf, api, baseUrl } from "../api/client";
import type { Agent } from "../api/types";
import { useResource } from "../state/resource";
import { session } from "../state/session";
import { keyOf } from "../state/snapshot";
import { Snippet, shellWord } from "../ui/snippet";
import type { Operation } from "./document";

export const authorization = "Authorization: Bearer $TOKEN";

/** The document's example of a call, with this server's address, and with its names where it lacks the example's. */
export function Example({ operation }: { operation: Operation }): VNode {
  const wanted = exampleOf(operation, "agora")?.value;
  const served = session.value?.list.filter(({ fault }) => !fault) ?? [];
  const agora = wanted && ((served.find(({ id }) => id === wanted) ?? served[0])?.id ?? wanted);
  const agents = useResource((signal) => agentsOf(exampleOf(operation, "agent") && agora, signal), [agora]);
  const path = operation.path.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const example = exampleOf(operation, name);
    const value = name === "agora" ? agora : name === "agent" && example ? standIn(example, agents.value) : example?.value;
    return value ? encodeURIComponent(value) : placeholder;
  });
  const needs = operation["x-example-needs"];
  return (
    <>
      <h3>Example {needs && <span class="muted">It needs {needs}.</span>}</h3>
      <Snippet text={curlOf(operation, baseUrl + path)} busy={!agents.value && !agents.fault} />
    </>
  );
}

interface Named {
  kind: string;
  value: string;
}

function exampleOf({ parameters }: Operation, name: string): Named | undefined {
  const [first] = Object.entries(parameters?.find((each) => each.name === name && each.in === "path")?.examples ?? {});
  return first && { kind: first[0], value: String(first[1].value) };
}

async function agentsOf(agora: string | undefined, signal: AbortSignal): Promise<Agent[]> {
  if (!agora) return [];
  return allOf((page) =>
    api.GET("/v1/agoras/{agora}/agents", { params: { path: { agora }, query: { ...page, wares: 0 } }, signal }),
  );
}

function standIn({ kind, value }: Named, agents: Agent[] = []): string {
  const alike = agents.filter(({ role }) => role === kind);
  return (alike.find(({ id }) => id === keyOf(value)) ?? alike.find(({ remote }) => !remote) ?? alike[0])?.name ?? value;
}

function curlOf(operation: Operation, url: string): string {
  const { method, operationId, requestBody, responses, security, "x-example-needs": needs = "" } = operation;
  const body = requestBody?.content["application/json"]?.example;
  const file = requestBody?.content["application/octet-stream"]?.example;
  const streams = responses["200"]?.content?.["text/event-stream"];
  // Even a server that needs no token for other routes may need one for this.
  const withToken = security && (session.value?.role || needs.includes("token"));
  const lines = [
    ["curl", streams && "-N", method !== "GET" && `-X ${method}`, shellWord(url)].filter(Boolean).join(" "),
    withToken && `-H "${authorization}"`,
    body && "-H 'Content-Type: application/json'",
    operationId === "speakMCP" && "-H 'Accept: application/json, text/event-stream'",
    typeof body === "object" && `-d ${shellWord(JSON.stringify(withKnownModel(body)))}`,
    typeof file === "string" && `--data-binary ${shellWord(file)}`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

function withKnownModel(body: object): object {
  const models = session.value?.models.filter((name) => name !== "builtin") ?? [];
  return "model" in body && models[0] && !models.includes(String(body.model)) ? { ...body, model: models[0] } : body;
}
