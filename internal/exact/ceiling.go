package exact

import "github.com/agora/agora/agora"

// CheckCeiling refuses an offer that costs more than a BUY's total, or than a price in its topic.
func CheckCeiling(buy agora.Message, offer agora.Offer, currency agora.Currency) error {
	if buy.Total != nil && offer.Total.Compare(*buy.Total) > 0 {
		return overCeiling(offer, *buy.Total)
	}
	if buy.Topic == agora.ListItems(offer.Items) {
		return nil
	}
	amounts, err := amountsIn(buy.Topic, offer.Items, currency)
	if err == nil {
		err = checkAmounts(amounts, offer, currency)
	}
	if buy.Total != nil && agora.CodeOf(err) == agora.CodeUnclear {
		return nil // the field is the answer to an unclear topic
	}
	return err
}

// checkAmounts need not know which of several amounts is the ceiling if the offer is within them all.
func checkAmounts(amounts []amount, offer agora.Offer, currency agora.Currency) error {
	for _, a := range amounts {
		ceiling, err := a.totalFor(unitsOf(offer), currency)
		switch {
		case err != nil:
			return err
		case offer.Total.Compare(ceiling) <= 0:
		case len(amounts) > 1:
			return unclearTotal("it has %d amounts, and the offer %s costs more than one of them", len(amounts), offer.ID)
		default:
			return overCeiling(offer, ceiling)
		}
	}
	return nil
}

func overCeiling(offer agora.Offer, ceiling agora.Money) error {
	return agora.Errorf(agora.CodeOverCeiling, "the offer %s costs %s, which is more than the %s that you named", offer.ID, offer.Total, ceiling)
}
