import { Fragment, type VNode } from "preact";
import { link } from "../state/route";
import { formsOf, nameOf, type Schema } from "./document";

export interface Field {
  name: string;
  schema: Schema;
  required?: boolean;
  place?: string;
  description?: string;
}

/** Those of an object that has no schema of its own follow it, as in "limits.steps". */
export function fieldsOf(schema: Schema, prefix = ""): Field[] {
  return formsOf(schema).flatMap(({ properties = {}, required = [], items }) => [
    ...Object.entries(properties).flatMap(([name, field]) => [
      { name: prefix + name, schema: field, required: required.includes(name) },
      ...fieldsOf(field, `${prefix}${name}.`),
    ]),
    ...(items ? fieldsOf(items, `${prefix.slice(0, -1)}[].`) : []),
  ]);
}

export function Fields({ fields }: { fields: Field[] }): VNode {
  return (
    <dl class="fields">
      {fields.map(({ name, schema, required, place, description = schema.description }) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
            <small>{[place, !required && "optional"].filter(Boolean).join(", ")}</small>
          </dt>
          <dd>
            <TypeName schema={schema} /> <span class="muted">{boundsOf(schema)}</span>
            {description && <Prose text={description} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** All that is known of a named schema, which need not be an object. */
export function Definition({ schema }: { schema: Schema }): VNode {
  const fields = fieldsOf(schema);
  const isObject = fields.length > 0 && formsOf(schema).length === 1;
  return (
    <>
      {schema.description && <Prose text={schema.description} />}
      {!isObject && (
        <p class="type">
          Type: <TypeName schema={schema} /> <span class="muted">{boundsOf(schema)}</span>
        </p>
      )}
      {fields.length > 0 && <Fields fields={fields} />}
    </>
  );
}

export function TypeName({ schema }: { schema: Schema }): VNode {
  return (
    <span class="muted">
      {formsOf(schema).map((form, i) => (
        <Fragment key={i}>
          {i > 0 && " | "}
          <FormName form={form} />
        </Fragment>
      ))}
    </span>
  );
}

function FormName({ form }: { form: Schema }): VNode {
  const name = nameOf(form);
  if (name) return <a href={link("api", "schemas", name)}>{name}</a>;
  const element = form.items ?? form.additionalProperties;
  if (typeof element === "object") {
    return (
      <>
        {form.items ? "list" : "map"} of <TypeName schema={element} />
      </>
    );
  }
  const choices = form.enum?.map((value) => JSON.stringify(value)) ?? [form.type ?? (form.properties ? "object" : "any")].flat();
  return <>{form.format === "date-time" ? "RFC 3339 time" : choices.join(" | ")}</>;
}

function boundsOf({ minimum, maximum, maxLength, maxItems, default: preset, examples }: Schema): string {
  const bounds = [
    minimum !== undefined && `from ${minimum}`,
    maximum && `up to ${maximum}`,
    maxLength && `up to ${maxLength} characters`,
    maxItems && `up to ${maxItems} items`,
    preset !== undefined && `by default ${preset}`,
    examples?.length && `such as ${JSON.stringify(examples[0])}`,
  ].filter(Boolean);
  return bounds.length ? `(${bounds.join(", ")})` : "";
}

/** The only markup in the document is `code`. */
export function Prose({ text }: { text: string }): VNode {
  return <p>{text.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</p>;
}
