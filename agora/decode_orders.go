package agora

// checkOrderFields refuses what would count as left out, where that stands for "everything".
func (m *Message) checkOrderFields(f fields) {
	if _, given := f.raw("items"); given && m.Action == ActionDeliver && len(m.Items) == 0 {
		f.fail("items", invalid("a delivery needs at least one; leave the field out for those on the receipt"))
	}
	if m.Action != ActionRefund || m.Total != nil {
		return
	}
	for _, key := range []string{"amount", "refund", "refunded", "price"} {
		if _, given := f.raw(key); given {
			f.fail(key, invalid(`there is no such field; did you mean "total"?`))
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
