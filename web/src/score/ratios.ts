const percents = new Intl.NumberFormat(undefined, { style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1 });
const tenths = new Intl.NumberFormat(undefined, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export function percent(share?: number | null): string {
  return typeof share === "number" ? percents.format(share) : "–";
}

export function oneDecimal(value?: number | null): string {
  return typeof value === "number" ? tenths.format(value) : "–";
}
