import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import { type Cost, hasParts, LandedCost } from "../ui/landed-cost";
import { OffersContext } from "./offer-report";

/** Opens to the parts of an offer's or a receipt's total, if it has any. */
export function CostParts({ of }: { of: Cost & { offerId?: string } }): VNode | null {
  const [open, setOpen] = useState(false);
  if (!hasParts(of)) return null;
  return (
    <details class="cost-parts" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Cost in parts</summary>
      {open && <Parts of={of} />}
    </details>
  );
}

function Parts({ of }: { of: Cost & { offerId?: string } }): VNode {
  const reported = useContext(OffersContext).get(of.offerId);
  return <LandedCost cost={{ ...of, tiers: reported?.tiers }} conversion={reported?.sellerTerms} />;
}
