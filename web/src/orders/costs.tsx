import type { VNode } from "preact";
import { useOfferReport } from "../conversation/offer-report";
import { keyOf, type Snapshot } from "../state/snapshot";
import { itemsText } from "../ui/format";
import { type Cost, hasParts, LandedCost } from "../ui/landed-cost";

interface CostsProps {
  view: Snapshot;
  buyer: string;
  offers: (Cost & { offerId?: string; seller?: string })[];
}

/** What a buyer's purchase costs, offer by offer. Tiers and rates are known for as long as its conversation is kept. */
export function Costs({ view, buyer, offers }: CostsProps): VNode {
  const report = useOfferReport(view, offers.some(hasParts) ? view.summaries.get(keyOf(buyer)) : undefined).value;
  const several = offers.length > 1;
  return (
    <>
      {offers.map((offer) => {
        const reported = report?.offers.find(({ offerId }) => offerId === offer.offerId);
        return (
          <div key={offer.offerId} class="card-body">
            {several && <h2>From {offer.seller}</h2>}
            {several || hasParts(offer) ? (
              <LandedCost cost={{ ...offer, tiers: reported?.tiers }} conversion={reported?.sellerTerms} />
            ) : (
              <p>{itemsText(offer.items)}</p>
            )}
          </div>
        );
      })}
    </>
  );
}
