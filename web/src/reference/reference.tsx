import { Download } from "lucide-preact";
import { Fragment, type VNode } from "preact";
import { baseUrl, causeOf, send } from "../api/client";
import { useResource } from "../state/resource";
import { session } from "../state/session";
import { Badge, Card, Pending, type Tone } from "../ui/basics";
import { useTitle } from "../ui/hooks";
import { Snippet } from "../ui/snippet";
import { complaint } from "../ui/toast";
import { type ApiDocument, type Content, loadDocument, nameOf, type Operation } from "./document";
import { authorization, Example } from "./example";
import { Definition, type Field, Fields, fieldsOf, Prose, TypeName } from "./fields";
import { Topic } from "./topic";

const tones: Record<string, Tone> = { GET: "info", POST: "good", PUT: "warn", PATCH: "warn", DELETE: "bad" };

const tokenField: Field = {
  name: "Authorization",
  place: "header",
  required: true,
  schema: { type: "string" },
  description: "`Bearer` and a token, unless the server has never had one.",
};

export function Reference(): VNode {
  useTitle("API reference");
  const { value: api, fault } = useResource(loadDocument, [session.value?.version]);
  if (!api) return <Pending fault={fault} />;
  const groups = Map.groupBy(api.operations, (operation) => operation.tags?.[0] ?? "other");
  return (
    <div class="page reference">
      <header class="page-head">
        <div>
          <h1>API reference</h1>
          <p class="muted">
            Version {session.value?.version}. The dashboard uses these routes and no others. Money is a decimal string.
          </p>
        </div>
        <button type="button" class="button" onClick={download}>
          <Download /> openapi.json
        </button>
      </header>
      <Access api={api} />
      {[...groups.keys()].sort().map((tag) => (
        <Card key={tag} title={tag.charAt(0).toUpperCase() + tag.slice(1)}>
          {groups.get(tag)?.map((operation) => (
            <Route key={operation.operationId} api={api} operation={operation} />
          ))}
        </Card>
      ))}
      <Card title="Schemas">
        {Object.entries(api.schemas).map(([name, schema]) => (
          <Topic key={name} kind="schemas" name={name} heading={<code>{name}</code>}>
            <Definition schema={schema} />
          </Topic>
        ))}
      </Card>
    </div>
  );
}

/** A plain link would not carry the token. */
async function download(): Promise<void> {
  try {
    const href = URL.createObjectURL(await (await send(new Request(`${baseUrl}/openapi.json`))).blob());
    Object.assign(document.createElement("a"), { href, download: "openapi.json" }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    complaint.value = causeOf(error);
  }
}

function Access({ api }: { api: ApiDocument }): VNode {
  const closed = Boolean(session.value?.role);
  return (
    <Card title="Authorization">
      <div class="introduction">
        <p>
          {closed ? "This server needs a token. Send it" : "This server needs no token yet. Once you have created one, send it"}{" "}
          with every call, in the header <code>{authorization}</code>.
        </p>
        <div class="muted">
          <Prose text={api.tokens} />
        </div>
        <Snippet text={closed ? `curl ${baseUrl}/v1 -H "${authorization}"` : `curl ${baseUrl}/v1`} />
      </div>
    </Card>
  );
}

function Route({ api, operation }: { api: ApiDocument; operation: Operation }): VNode {
  const { method, path, requestBody, responses, security } = operation;
  const parameters: Field[] = (operation.parameters ?? []).map((each) => ({ schema: {}, ...each, place: each.in }));
  if (security) parameters.push(tokenField);
  const heading = (
    <>
      <Badge tone={tones[method]}>{method}</Badge>
      <code>
        {path.split(/(?=\/)/).map((part, i) => (
          <Fragment key={i}>
            <wbr />
            {part}
          </Fragment>
        ))}
      </code>
      <span class="muted">{operation.summary}</span>
    </>
  );
  return (
    <Topic kind="routes" name={operation.operationId} heading={heading}>
      {operation.description && <Prose text={operation.description} />}
      <Example operation={operation} />
      {parameters.length > 0 && <h3>Parameters</h3>}
      {parameters.length > 0 && <Fields fields={parameters} />}
      {requestBody && <Payload api={api} title="Body" note={requestBody.description} content={requestBody.content} />}
      {Object.entries(responses).map(([status, { description, content }]) => (
        <Payload
          key={status}
          api={api}
          title={status === "default" ? `${description}` : `${status} · ${description}`}
          content={content}
          brief={status === "default"}
        />
      ))}
    </Topic>
  );
}

interface PayloadProps {
  api: ApiDocument;
  title: string;
  note?: string;
  content?: Content;
  brief?: boolean;
}

function Payload({ api, title, note, content = {}, brief }: PayloadProps): VNode {
  const schema = Object.values(content)[0]?.schema;
  const fields = fieldsOf(api.schemas[nameOf(schema) ?? ""] ?? schema ?? {});
  return (
    <>
      <h3>
        {title} {schema && <TypeName schema={schema} />}
      </h3>
      {note && <Prose text={note} />}
      {!brief && fields.length > 0 && <Fields fields={fields} />}
    </>
  );
}
