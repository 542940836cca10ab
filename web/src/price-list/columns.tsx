import type { VNode } from "preact";
import type { PriceListPreview } from "../api/types";
import { Card } from "../ui/basics";
import { oneWay } from "../ui/format";
import type { Reading } from "./calls";

type Column = NonNullable<PriceListPreview["columns"]>[number];

const labels: Record<string, string> = {
  sku: "SKU",
  gtin: "barcode",
  quantity: "units in a lot",
  minOrder: "minimum order",
  leadTime: "lead time",
  floor: "lowest price",
  aliases: "other names",
};

const inWords = new Intl.ListFormat("en");

const labelOf = (key: string): string => labels[key] ?? key;

interface Props {
  preview: PriceListPreview;
  how: Reading;
  change: (how: Reading) => void;
}

export function Columns({ preview, how, change }: Props): VNode {
  const { columns = [], shopify, needsColumns, keys } = preview;
  const readAs = ({ header }: Column, key: string): void => {
    const former = [keyOf(header), columns.find((column) => column.header === header)?.key];
    const freed = Object.fromEntries(
      former.flatMap((old) => (old && (how.columns[old] ?? header) === header ? [[old, ""]] : [])),
    );
    change({ ...how, columns: { ...how.columns, ...freed, ...(key && { [key]: header }) } });
  };
  const keyOf = (header: string): string | undefined => Object.keys(how.columns).find((key) => how.columns[key] === header);
  // A choice shows at once, before the server has read the file again.
  const shownKey = ({ header, key = "" }: Column): string => keyOf(header) ?? (key in how.columns ? "" : key);
  const guessed = columns.flatMap(({ header, guess }) =>
    guess && !(guess in how.columns) && !keyOf(header) ? [[guess, header] as const] : [],
  );
  return (
    <Card title="Columns" note={shopify && "This is a Shopify export, whose columns are known."}>
      <div class="form">
        {needsColumns && (
          <p class="notice warn" role="status">
            Choose which column has the item, and which has the price.
          </p>
        )}
        <Options preview={preview} how={how} change={change} />
      </div>
      {!shopify && columns.length > 0 && (
        <table class="figures-table">
          <thead>
            <tr>
              <th>Header</th>
              <th>First value</th>
              <th>Read as</th>
            </tr>
          </thead>
          <tbody>
            {columns.map((column, i) => (
              <tr key={i}>
                <td>{oneWay(column.header)}</td>
                <td class="muted">{oneWay(column.example ?? "")}</td>
                <td>
                  <select
                    aria-label={`Read ${column.header} as`}
                    class={shownKey(column) ? "" : "muted"}
                    value={shownKey(column)}
                    onChange={(event) => readAs(column, event.currentTarget.value)}
                  >
                    <option value="">not read</option>
                    {[...new Set([...keys, ...tiersOf(column)])].map((key) => (
                      <option key={key} value={key}>
                        {labelOf(key)}
                      </option>
                    ))}
                  </select>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {guessed.length > 0 && (
        <footer class="guesses">
          <span>
            It looks as if {inWords.format(guessed.map(([key, header]) => `“${oneWay(header)}” is the ${labelOf(key)}`))}.
          </span>
          <button
            type="button"
            class="button"
            onClick={({ currentTarget }) => {
              // This button is about to go.
              currentTarget.closest("section")?.querySelector<HTMLElement>("td select")?.focus();
              change({ ...how, columns: { ...how.columns, ...Object.fromEntries(guessed) } });
            }}
          >
            Use these columns
          </button>
        </footer>
      )}
    </Card>
  );
}

/** A header such as "ab 100 Stück" may be that of a price tier. */
function tiersOf({ header, key }: Column): string[] {
  const from = /\d{1,9}/.exec(header)?.[0];
  return [key, from && `price from ${Number(from)}`].flatMap((tier) => tier || []);
}

function Options({ preview: { sheets = [], sheet, currency }, how, change }: Props): VNode {
  return (
    <div class="options">
      {sheets.length > 1 && (
        <label>
          Sheet
          <select
            name="sheet"
            value={how.sheet ?? sheet ?? ""}
            onChange={({ currentTarget }) => change({ ...how, sheet: currentTarget.value, columns: {} })}
          >
            <option value="" disabled>
              Choose one
            </option>
            {sheets.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <label>
        Currency
        <input
          name="currency"
          maxLength={3}
          placeholder={currency}
          autocomplete="off"
          defaultValue={how.currency}
          onInput={({ currentTarget: { value } }) =>
            change({ ...how, currency: value.length === 3 ? value.toUpperCase() : undefined })
          }
        />
      </label>
      <label>
        Decimal mark
        <select
          name="decimal"
          value={how.decimal ?? ""}
          onChange={({ currentTarget }) => change({ ...how, decimal: currentTarget.value || undefined })}
        >
          <option value="">Automatic</option>
          <option value=".">Point, as in 1.50</option>
          <option value=",">Comma, as in 1,50</option>
        </select>
      </label>
    </div>
  );
}
