import type { components } from "./schema";

type Schemas = components["schemas"];

export type Activity = Schemas["Activity"];
export type Agent = Schemas["Agent"];
export type Agora = Schemas["Agora"];
export type AgoraEvent = Schemas["Event"];
export type Approval = Schemas["Approval"];
export type ApprovalDetails = Schemas["ApprovalDetails"];
export type Check = Schemas["Check"];
export type Display = Schemas["Display"];
export type Entry = Schemas["Entry"];
export type Flow = Schemas["FlowSpec"];
export type Goal = Schemas["Goal"];
export type Index = Schemas["Index"];
export type Item = Schemas["Item"];
export type Message = Schemas["Message"];
export type Move = Schemas["Move"];
export type Offer = Schemas["Offer"];
export type Order = Schemas["Order"];
export type OrderDetails = Schemas["OrderDetails"];
export type OrderStep = Schemas["OrderStep"];
export type Price = Schemas["Price"];
export type Receipt = Schemas["Receipt"];
export type Spending = Schemas["Spending"];
export type Summary = Schemas["Summary"];
export type ToolUse = Schemas["ToolUse"];
export type Ware = Schemas["PricedWare"];
