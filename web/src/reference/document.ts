import { baseUrl, send } from "../api/client";

// The part of OpenAPI 3.1 that the server's document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export type Content = Record<string, { schema?: Schema; example?: object | string }>;

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
  /** An agent's is named after its kind, such as "buyer". */
  examples?: Record<string, { value: unknown }>;
}

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary?: string;
  description?: string;
  tags?: string[];
  parameters?: Parameter[];
  requestBody?: { description?: string; content: Content };
  responses: Record<string, { description?: string; content?: Content }>;
  security?: unknown[];
  "x-example-needs"?: string;
}

export interface ApiDocument {
  operations: Operation[];
  schemas: Record<string, Schema>;
  /** What each kind of token can do. */
  tokens: string;
}

interface Served {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema>; securitySchemes: { bearer: { description: string } } };
}

export async function loadDocument(signal: AbortSignal): Promise<ApiDocument> {
  const response = await send(new Request(`${baseUrl}/openapi.json`, { signal }));
  const { paths, components }: Served = await response.json();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    ["get", "post", "put", "patch", "delete"].flatMap((method) =>
      methods[method] ? [{ ...methods[method], method: method.toUpperCase(), path }] : [],
    ),
  );
  return { operations, schemas: components.schemas, tokens: components.securitySchemes.bearer.description };
}

export function nameOf(schema?: Schema): string | undefined {
  return schema?.$ref?.split("/").at(-1);
}

/** The forms that a value can take. Alternatives that only add rules to a schema's own type are none. */
export function formsOf(schema: Schema): Schema[] {
  const forms = (schema.anyOf ?? schema.oneOf ?? []).filter((form) => form.$ref || form.type || form.enum);
  // A list's items may be stated beside its alternatives.
  const completed = forms.map((form) => ([form.type].flat().includes("array") ? { items: schema.items, ...form } : form));
  return forms.length ? completed.filter((form) => form.type !== "null") : [schema];
}
