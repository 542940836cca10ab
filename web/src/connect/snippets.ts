import { baseUrl } from "../api/client";
import type { Agent, Broker } from "../api/types";
import { shellWord } from "../ui/snippet";

/** All that a snippet is made from. */
export interface Target {
  agora: string;
  agent: Agent;
  /** Undefined on a server that needs none. */
  token?: string;
}

/** A JSON string is one in Python too. */
const literal = JSON.stringify;

export function agentUrl({ agora, agent }: Target): string {
  return `${baseUrl}/v1/agoras/${encodeURIComponent(agora)}/agents/${encodeURIComponent(agent.id)}`;
}

function mcpConfiguration(server: object): string {
  return JSON.stringify({ mcpServers: { agora: server } }, null, 2);
}

export function mcpOverHttp(target: Target): string {
  const headers = target.token && { Authorization: `Bearer ${target.token}` };
  return mcpConfiguration({ type: "http", url: `${agentUrl(target)}/mcp`, headers });
}

export function mcpOverStdio({ agora, agent, token }: Target): string {
  // A name may begin with a dash.
  const names = [agora, agent.id].some((name) => name.startsWith("-")) ? ["--", agora, agent.id] : [agora, agent.id];
  const env = token && { AGORA_AGENT_TOKEN: token };
  return mcpConfiguration({ command: "agora-server", args: ["mcp", "--url", baseUrl, ...names], env });
}

const buyerProgram = `from agora_client import Buyer

ADDRESS

with Buyer(url, token) as buyer:
    mission = buyer.status()
    print("Connected. Budget left:", mission.remaining)
    for goal in mission.goals:
        for way in goal.any_of or [goal]:
            for offer in buyer.get_offers(way):
                print(offer.seller, "asks", offer.total)
                # To take it: buyer.buy(offer)`;

const sellerProgram = `from agora_client import Seller

ADDRESS

with Seller(url, token) as seller:
    # To list wares: seller.register([{"item": "figs", "stock": 10}])
    seller.register()
    print("Connected. Waiting for questions.", flush=True)
    for question in seller.questions():
        print(question.sender, "asks for", question.topic, flush=True)
        # To sell: seller.make_offer(question, "figs", total="2")
        seller.decline(question)`;

export function python(target: Target): string {
  const address = `url = ${literal(agentUrl(target))}\ntoken = ${target.token ? literal(target.token) : "None"}`;
  return (target.agent.role === "buyer" ? buyerProgram : sellerProgram).replace("ADDRESS", () => address);
}

export function topicOf({ agora, agent }: Target, direction: "from" | "to"): string {
  return `agora/v1/${agora}/${direction}/${agent.id}`;
}

/** A broker that listens on every address is where this page has come from. */
export function hostOf(broker: Broker): string {
  return broker.host ?? location.hostname.replace(/^\[|\]$/g, "");
}

function mosquitto(program: string, target: Target, broker: Broker, ...rest: string[]): string {
  const lines = [
    `${program} -V 311 -q 1 -h ${shellWord(hostOf(broker))} -p ${broker.port}${broker.tls ? " --tls-use-os-certs" : ""}`,
    broker.embedded
      ? target.token && `-u ${shellWord(target.agent.id)} -P ${shellWord(target.token)}`
      : `-u ${shellWord(target.agent.id)} -P "$MQTT_PASSWORD"`,
    ...rest,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

/** It sends and listens on one connection, since a broker may allow each user only one. */
export function mqttGreeting(target: Target, broker: Broker, messageId: string): string {
  const message = JSON.stringify({ id: messageId, action: target.agent.role === "buyer" ? "STATUS" : "REGISTER" });
  const [from, to] = [shellWord(topicOf(target, "from")), shellWord(topicOf(target, "to"))];
  return mosquitto("mosquitto_rr", target, broker, `-t ${from}`, `-e ${to}`, `-m ${shellWord(message)}`);
}

export function mqttListener(target: Target, broker: Broker): string {
  return mosquitto("mosquitto_sub", target, broker, `-t ${shellWord(topicOf(target, "to"))}`);
}
