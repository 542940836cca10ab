import { api, bodyOf } from "./client";
import type { Approval } from "./types";

const conversation = "/v1/agoras/{agora}/conversations/{agent}";

function of(agora: string, agent: string): { params: { path: { agora: string; agent: string } } } {
  return { params: { path: { agora, agent } } };
}

type Done = Promise<unknown>;

export const commands = {
  step: (agora: string, agent: string): Done => api.POST(conversation, of(agora, agent)),
  run: (agora: string, agent: string): Done => api.POST(`${conversation}/run`, of(agora, agent)),
  pause: (agora: string, agent: string): Done => api.POST(`${conversation}/pause`, of(agora, agent)),
  clear: (agora: string, agent: string): Done => api.DELETE(conversation, of(agora, agent)),
  fire: (agora: string, agent: string, name: string): Done =>
    api.POST(`${conversation}/triggers/{name}`, { params: { path: { agora, agent, name } } }),
  runAll: (agora: string): Done => api.POST("/v1/agoras/{agora}/run", { params: { path: { agora } } }),
  reset: (agora: string): Done => api.POST("/v1/agoras/{agora}/reset", { params: { path: { agora } } }),
  decide: (agora: string, id: string, approve: boolean, comment: string): Promise<Approval> =>
    bodyOf(api.POST("/v1/agoras/{agora}/approvals/{id}", { params: { path: { agora, id } }, body: { approve, comment } })),
  resolve: (agora: string, id: string, refund: string, text: string): Done =>
    api.POST("/v1/agoras/{agora}/orders/{id}/resolution", { params: { path: { agora, id } }, body: { refund, text } }),
};
