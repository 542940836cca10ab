package auction

import (
	"slices"
	"time"
)

// MinBid returns the lowest bid that follows the leading one, which is 0 while there is none.
func (t Terms) MinBid(leading int64) int64 {
	if leading == 0 {
		reserve, _ := t.Bounds()
		return reserve
	}
	return leading + t.Increment
}

// Extended returns the closing time of an English auction after a bid.
func (t Terms) Extended(closesAt, bidAt time.Time) time.Time {
	if late := bidAt.Add(t.Extension); late.After(closesAt) {
		return late
	}
	return closesAt
}

// Raise returns the bid that leads an English auction once some proxies have outbid each other, and whether that
// is a new one. Each proxy's Price is its limit, and the leader may be among them. The one with the highest limit
// bids just enough to be out of the others' reach, so the work does not grow with the number of increments.
func (t Terms) Raise(leader Quote, proxies []Quote) (Quote, bool) {
	least := t.MinBid(leader.Price)
	able := slices.DeleteFunc(slices.Clone(proxies), func(p Quote) bool {
		return p.Price < least && p.Agent != leader.Agent
	})
	slices.SortFunc(able, ByPriority)
	if len(able) == 0 || len(able) == 1 && able[0].Agent == leader.Agent {
		return leader, false
	}
	top := able[0]
	if len(able) > 1 {
		least = max(least, able[1].Price+t.Increment)
	}
	top.Price = min(top.Price, least)
	return top, true
}
