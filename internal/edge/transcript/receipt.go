package transcript

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/wording"
)

// goods lists some items, or counts them if they would fill several lines.
func goods(items []agora.Item) string {
	const mostListed = 6
	if len(items) > mostListed {
		return fmt.Sprintf("%s + %d more lines", agora.ListItems(items[:mostListed-2]), len(items)-mostListed+2)
	}
	return agora.ListItems(items)
}

func (s *Story) offer(from string, o agora.Offer) string {
	if o.Currency == "" {
		return fmt.Sprintf("%s offers %s for %s (%s)", from, agora.ListItems(o.Items), o.Total, o.ID)
	}
	return fmt.Sprintf("%s offers %s for %s%s, to arrive %s (%s)",
		from, goods(o.Items), o.Total, withShipping(o.Delivery), s.day(o.DeliveryAt), o.ID)
}

func payment(r agora.Receipt) string {
	if r.Currency == "" {
		return fmt.Sprintf("Receipt %s: %s pays %s %s for %s",
			r.ID, r.Buyer, r.Seller, r.Total, agora.ListItems(r.Items))
	}
	return fmt.Sprintf("Receipt %s: %s pays %s %s %s%s for %s",
		r.ID, r.Buyer, r.Seller, r.Total, r.Currency, withShipping(r.Delivery), goods(r.Items))
}

func withShipping(d agora.Delivery) string {
	if d.Shipping == nil || d.Shipping.Minor() == 0 {
		return ""
	}
	return fmt.Sprintf(" with %s shipping", d.Shipping)
}

// receipt writes a receipt with details as an invoice is written, and any other on one line.
func (s *Story) receipt(r agora.Receipt) []string {
	if r.Currency == "" {
		return []string{fmt.Sprintf("%s  %s from %s for %s", r.ID, agora.ListItems(r.Items), r.Seller, r.Total)}
	}
	var rows [][3]string
	for _, item := range r.Items {
		row := [3]string{item.String()}
		if item.UnitPrice != nil && item.Total != nil {
			row[1], row[2] = "at "+item.UnitPrice.String(), item.Total.String()
		}
		rows = append(rows, row)
	}
	if r.Shipping != nil {
		rows = append(rows, [3]string{"Shipping", "", r.Shipping.String()})
	}
	heading := fmt.Sprintf("%s  %s from %s for %s %s, to arrive %s",
		r.ID, wording.Count(len(r.Items), "line"), r.Seller, r.Total, r.Currency, s.day(r.DeliveryAt))
	return append([]string{heading}, columns(rows)...)
}

func columns(rows [][3]string) (lines []string) {
	var widths [3]int
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		line := fmt.Sprintf("    %-*s  %-*s  %*s", widths[0], row[0], widths[1], row[1], widths[2], row[2])
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
