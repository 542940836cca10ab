import { api, bodyOf, isRefusal } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Changes = Schemas["SettingsChanges"];
export type Settings = Schemas["BuyerSettings"];
export type SettingsCheck = Schemas["SettingsCheck"];
export type GoalAdvice = Schemas["GoalAdvice"];
export type TaskReading = Schemas["TaskReading"];
export type OfferReport = Schemas["OfferReport"];
export type ReportedOffer = Schemas["ReportedOffer"];

type Corrections = Pick<Changes, "goals" | "budget" | "deadline">;

const agentPath = "/v1/agoras/{agora}/agents/{agent}";
const conversationPath = "/v1/agoras/{agora}/conversations/{agent}";

export const buyers = {
  settings: (agora: string, agent: string, signal?: AbortSignal): Promise<Settings> =>
    bodyOf(api.GET(`${agentPath}/settings`, { params: { path: { agora, agent } }, signal })),

  /** Adding is safe to repeat with the same changes. */
  save: (agora: string, agent: string, body: Changes, isNew: boolean): Promise<Schemas["Agent"]> =>
    bodyOf(api.PUT(`${agentPath}/settings`, { params: { path: { agora, agent }, query: { new: isNew } }, body })),

  check: (agora: string, body: Changes, signal?: AbortSignal): Promise<SettingsCheck> =>
    bodyOf(api.POST("/v1/agoras/{agora}/settings-checks", { params: { path: { agora } }, body, signal })),

  /** Takes the conversation too, which would otherwise keep the buyer in the lists and its name taken. */
  remove: async (agora: string, agent: string): Promise<void> => {
    const params = { path: { agora, agent } };
    for (const path of [agentPath, conversationPath] as const) {
      await api.DELETE(path, { params }).catch((error: unknown) => {
        if (!isRefusal(error, "unknown_agent")) throw error;
      });
    }
  },

  restore: (agora: string, agent: string): Promise<unknown> =>
    api.DELETE(`${agentPath}/override`, { params: { path: { agora, agent } } }),

  read: (agora: string, model: string, task: string, signal: AbortSignal): Promise<TaskReading> =>
    bodyOf(api.POST("/v1/agoras/{agora}/readings", { params: { path: { agora } }, body: { model, task }, signal })),

  confirm: (agora: string, agent: string, body: Corrections, run: boolean): Promise<unknown> =>
    api.POST(`${conversationPath}/goals`, { params: { path: { agora, agent }, query: { run } }, body }),

  offers: (agora: string, agent: string, signal: AbortSignal): Promise<OfferReport> =>
    bodyOf(api.GET(`${conversationPath}/offers`, { params: { path: { agora, agent } }, signal })),
};
