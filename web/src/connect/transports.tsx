import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { api, bodyOf } from "../api/client";
import type { Broker } from "../api/types";
import { useResource } from "../state/resource";
import { param, setParams } from "../state/route";
import { Card, Pending } from "../ui/basics";
import { Snippet } from "../ui/snippet";
import { hostOf, mcpOverHttp, mcpOverStdio, mqttGreeting, mqttListener, python, type Target, topicOf } from "./snippets";

const transports = { mcp: ["MCP", Mcp], python: ["Python", Python], mqtt: ["MQTT", Mqtt] } as const;

export function Transports({ target }: { target: Target }): VNode {
  const chosen = Object.entries(transports).find(([key]) => key === param("over"))?.[1] ?? transports.mcp;
  const [, Instructions] = chosen;
  const choice = Object.entries(transports).map(([key, transport]) => (
    <button key={key} type="button" class="button" aria-pressed={transport === chosen} onClick={() => setParams({ over: key })}>
      {transport[0]}
    </button>
  ));
  return (
    <Card title="3. Its code" tools={choice}>
      <div class="card-body">
        <Instructions target={target} />
      </div>
    </Card>
  );
}

function Mcp({ target }: { target: Target }): VNode {
  const request =
    target.agent.role === "buyer" ? "Carry out your mission on the agora." : "Register on the agora, and sell figs.";
  return (
    <>
      <p>Add this to the MCP servers of your assistant or framework. Then ask it: “{request}”</p>
      <Snippet text={mcpOverHttp(target)} name="the MCP configuration" />
      <details>
        <summary>For an assistant that can only start a program</summary>
        <Snippet text={mcpOverStdio(target)} name="the MCP command" />
      </details>
    </>
  );
}

function Python({ target }: { target: Target }): VNode {
  return (
    <>
      <p>
        In a checkout of Agora, run <code>pip install ./python</code>. Then save this as a file, and run it with Python 3.11 or
        later.
      </p>
      <Snippet text={python(target)} name="the Python program" />
    </>
  );
}

function Mqtt({ target }: { target: Target }): VNode {
  const { value: broker, fault } = useResource((signal) => bodyOf(api.GET("/v1/broker", { signal })), []);
  // The market answers a message id only once.
  const messageId = useMemo(() => `hello-${Date.now().toString(36)}`, []);
  if (!broker) return fault ? <p class="notice plain cause">{fault}</p> : <Pending />;
  const { embedded, loopback, webSocket, tls } = broker;
  return (
    <>
      <BrokerFacts target={target} broker={broker} />
      {loopback && <p class="muted">This address works only on the server's own machine.</p>}
      {!embedded && (
        <p class="muted">
          The broker is not Agora's own, so tokens do not apply, and this is the address by which the server reaches it. If it
          asks for a login, have a user named <code>{target.agent.id}</code> created there
          {webSocket ? "." : ", and put its password in the variable MQTT_PASSWORD."}
        </p>
      )}
      {webSocket ? (
        <p>Use a client library that speaks MQTT 3.1.1 over WebSocket, which Mosquitto's commands do not.</p>
      ) : (
        <>
          <p>With Mosquitto's clients, this sends a first message and prints the reply:</p>
          <Snippet text={mqttGreeting(target, broker, messageId)} name="the command that sends" />
          <p>This prints all that the agent is sent:</p>
          <Snippet text={mqttListener(target, broker)} name="the command that listens" />
          {tls && (
            <p class="muted">
              For a certificate that your system does not trust, write <code>--cafile FILE</code> in place of{" "}
              <code>--tls-use-os-certs</code>.
            </p>
          )}
        </>
      )}
    </>
  );
}

function BrokerFacts({ target, broker }: { target: Target; broker: Broker }): VNode {
  const scheme = (broker.webSocket ? "ws" : "mqtt") + (broker.tls ? "s" : "");
  const host = hostOf(broker).includes(":") ? `[${hostOf(broker)}]` : hostOf(broker);
  const facts = {
    Broker: `${scheme}://${host}:${broker.port}${broker.path ?? ""}`,
    "Publish on": topicOf(target, "from"),
    "Subscribe to": topicOf(target, "to"),
  };
  return (
    <dl class="addresses">
      {Object.entries(facts).map(([label, value]) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd>
            <code>{value}</code>
          </dd>
        </div>
      ))}
    </dl>
  );
}
