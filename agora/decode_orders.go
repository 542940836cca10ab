package agora

// checkOrderFields refuses what would be passed over where that stands for "everything", which cannot be taken back.
func (m *Message) checkOrderFields(f fields) {
	switch m.Action {
	case ActionDeliver:
		m.checkDelivery(f)
	case ActionRefund:
		m.checkRefund(f)
	case ActionCancel:
		f.refuse("a CANCEL calls off the whole order; a seller gives back a part with REFUND",
			"total", "amount", "items", "quantity")
	}
}

func (m *Message) checkDelivery(f fields) {
	if len(m.Items) > 0 {
		return
	}
	f.refuse("a delivery needs at least one; leave the field out for those on the receipt", "items")
	f.refuse(`there is no such field; name what you deliver in "items"`, "quantity", "goods", "delivered")
}

func (m *Message) checkRefund(f fields) {
	if _, currency := f.in(); m.Total != nil && currency != "" && currency != f.rules.Currency.String() {
		f.fail("currency", invalid("a refund is in this agora's currency, %s, as the order's total is", f.rules.Currency))
	}
	if m.Total != nil {
		return
	}
	if string(f.values["total"]) == `""` {
		f.fail("total", invalid("it is empty; leave the field out to refund all"))
	}
	f.refuse(`there is no such field; did you mean "total"?`, "amount", "refund", "refunded", "price")
	f.refuse(`a refund goes by money, not by goods: give its "total"`, "items", "quantity")
}

// refuse fails on the first of the keys that is given.
func (f fields) refuse(reason string, keys ...string) {
	for _, key := range keys {
		if _, given := f.raw(key); given {
			f.fail(key, invalid("%s", reason))
		}
	}
}

func (m *Message) readStars(f fields) {
	stars, given := f.whole("stars")
	if given && (stars < 1 || stars > MaxStars) {
		f.fail("stars", invalid("%d is not between 1 and %d", stars, MaxStars))
	}
	m.Stars = int(stars)
}
