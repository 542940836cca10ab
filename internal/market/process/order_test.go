package process_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/process"
)

const day = 24 * time.Hour

var orderRules = agora.DefaultRules("fair")

// life is an order with its two clocks, which start on a Monday at 09:00.
type life struct {
	order process.Order
	at    process.Moment
}

// newLife has 2 black toners and a ream, for 30.00, that are due in two days.
func newLife() *life {
	start := time.Date(2024, 5, 20, 9, 0, 0, 0, time.UTC)
	receipt := agora.Receipt{
		ID: "r1", Buyer: "Bo", Seller: "Ann", Total: orderRules.Currency.FromMinor(3000), At: start,
		Items: []agora.Item{
			{Item: "toner", Variant: "black", SKU: "T-1", Quantity: 2, Aliases: []string{"ink"}},
			{Item: "ream", Quantity: 1},
		},
		Delivery: agora.Delivery{DeliveryAt: start.Add(2 * day)},
	}
	terms := agora.Escrow{InspectionTime: day, DeliveryGrace: day, DisputeTimeout: 7 * day}
	return &life{process.Order{Order: process.OrderFor(receipt), Terms: terms}, process.Moment{Now: start, Wall: start}}
}

// step stores the order and reads it back, as the market does, and has a hosted seller ship.
func (l *life) step(t *testing.T, event process.Event) ([]process.Effect, error) {
	state, effects, err := l.order.Step(event, l.at)
	if err != nil {
		return nil, err
	}
	stored, _ := json.Marshal(state)
	l.order = process.Order{}
	if err := json.Unmarshal(stored, &l.order); err != nil {
		t.Fatal(err)
	}
	for _, effect := range effects {
		if ship, ok := effect.(process.Ship); ok {
			return l.step(t, process.Shipped(ship))
		}
	}
	return effects, nil
}

// TestOrderTranscripts runs the files in testdata. The flag -rewrite fills in their results.
//
//	open [hosted-buyer] [ships-after=D] [simulated]   A new order. The input is what a hosted seller ships.
//	buyer, seller                                     The input is the message that it sends.
//	resolve refund=AMOUNT                             The operator settles a dispute.
//	advance [market=D] [wall=D]                       Time passes, and a timer that has come fires.
func TestOrderTranscripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		var l *life
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "open" {
				l = newLife()
			}
			event := l.eventFor(t, d)
			if event == nil {
				return "no timer has come"
			}
			effects, err := l.step(t, event)
			if err != nil {
				return fmt.Sprintf("refused (%s): %v", agora.CodeOf(err), err)
			}
			return l.describe(effects)
		})
	})
}

func (l *life) eventFor(t *testing.T, d *datadriven.TestData) process.Event {
	var market, wall time.Duration
	switch d.Cmd {
	case "open":
		l.order.HostedBuyer = d.HasArg("hosted-buyer")
		if d.MaybeScanArgs(t, "ships-after", &market) {
			l.order.Shipment = &process.Shipment{At: l.at.Now.Add(market)}
			_ = json.Unmarshal([]byte(d.Input), &l.order.Shipment.Items) // no input is no items
		}
		if d.HasArg("simulated") {
			l.order.ReplyTimeout, l.order.Remind = 5*time.Second, l.order.Shipment == nil
		}
		return process.Started{}
	case "buyer", "seller":
		var m agora.Message
		if err := json.Unmarshal([]byte(d.Input), &m); err != nil {
			t.Fatal(err)
		}
		return process.Acted{By: agora.Party(d.Cmd), Message: m}
	case "resolve":
		refund, err := orderRules.Currency.Parse(d.CmdArgs[0].Vals[0])
		if err != nil {
			t.Fatal(err)
		}
		return process.Resolved{Refund: refund}
	}
	d.MaybeScanArgs(t, "market", &market)
	d.MaybeScanArgs(t, "wall", &wall)
	l.at = process.Moment{Now: l.at.Now.Add(market), Wall: l.at.Wall.Add(wall)}
	if !l.timerHasCome() {
		return nil
	}
	return process.TimerFired{}
}

func (l *life) timerHasCome() bool {
	h := l.order.Header()
	return !h.Wake.IsZero() && !h.Wake.After(l.at.Now) || !h.Due.IsZero() && !h.Due.After(l.at.Wall)
}

func (l *life) describe(effects []process.Effect) string {
	var lines []string
	for _, effect := range effects {
		switch effect := effect.(type) {
		case process.Refund:
			lines = append(lines, "refund "+effect.Amount.String())
		case process.Changed:
			lines = append(lines, fmt.Sprintf("%s, by the %s", effect.After.Status, effect.After.LastStep().By))
		default:
			lines = append(lines, strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", effect), "process.")))
		}
	}
	h := l.order.Header()
	if h.Open {
		lines = append(lines, fmt.Sprintf("wakes in %s; %s in %s",
			h.Wake.Sub(l.at.Now), l.order.NextStatus, l.order.NextStepAt.Sub(l.at.Now)))
	}
	if !h.Due.IsZero() {
		lines = append(lines, fmt.Sprint("holds the clock for ", h.Due.Sub(l.at.Wall)))
	}
	return strings.Join(lines, "\n")
}

func randomOrderEvent(random *rand.Rand) process.Event {
	amount := orderRules.Currency.FromMinor(random.Int64N(8) * 500)
	messages := []agora.Message{
		{Action: agora.ActionDeliver}, {Action: agora.ActionDeliver, Items: []agora.Item{{Item: "box", Quantity: 1}}},
		{Action: agora.ActionAccept}, {Action: agora.ActionReject}, {Action: agora.ActionCancel},
		{Action: agora.ActionRefund}, {Action: agora.ActionRefund, Total: &amount},
		{Action: agora.ActionRate, Stars: 3},
	}
	if n := random.IntN(len(messages) + 1); n < len(messages) {
		return process.Acted{By: agora.BySeller, Message: messages[n]}
	}
	return process.Resolved{Refund: amount}
}

func TestEveryOrderEndsInTimeAndItsMoneyGoesOneWayOrTheOther(t *testing.T) {
	for seed := range uint64(2000) {
		random, l := rand.New(rand.NewPCG(seed, 0)), newLife()
		l.order.HostedBuyer, l.order.Remind = random.IntN(2) == 0, random.IntN(2) == 0
		end, held, paidOut := l.at.Now.Add(11*day), l.order.Total.Minor(), int64(0)
		apply := func(event process.Event) {
			effects, _ := l.step(t, event)
			for _, effect := range effects {
				if refund, ok := effect.(process.Refund); ok && held > 0 {
					held -= refund.Amount.Minor()
				} else if ok {
					paidOut -= refund.Amount.Minor()
				} else if effect == (process.Release{}) {
					held, paidOut = 0, held
				}
			}
		}
		apply(process.Started{})
		for range random.IntN(8) {
			if wake := l.order.Header().Wake; !wake.IsZero() && random.IntN(3) == 0 {
				l.at.Now = wake.Add(-time.Second)
			}
			apply(randomOrderEvent(random))
		}
		for timers := 0; l.order.Header().Open && timers < 3; timers++ {
			l.at.Now = l.order.Header().Wake
			apply(process.TimerFired{})
		}
		o := l.order
		whole := held == 0 && paidOut >= 0 && paidOut+o.Refunded.Minor() == o.Total.Minor()
		if o.Status.Open() || l.at.Now.After(end) || !whole || o.Status.Undone() != (paidOut == 0) {
			t.Fatalf("seed %d: %d held and %d paid out on %s: %+v", seed, held, paidOut, l.at.Now, o.Order)
		}
	}
}

func TestPartialRefundsAreLimited(t *testing.T) {
	l := newLife()
	_, err := l.step(t, process.Started{})
	refund := agora.Message{Action: agora.ActionRefund, Total: new(orderRules.Currency.FromMinor(1))}
	wordy := refund
	wordy.Text = strings.Repeat("é", 501)
	if _, err := l.step(t, process.Acted{By: agora.BySeller, Message: wordy}); agora.CodeOf(err) != agora.CodeTooLarge {
		t.Errorf("with a long text: %v", err)
	}
	refund.Text = strings.Repeat("é", 500)
	for err == nil {
		_, err = l.step(t, process.Acted{By: agora.BySeller, Message: refund})
	}
	if agora.CodeOf(err) != agora.CodeTooLarge || l.order.Refunded.String() != "0.20" {
		t.Fatalf("with %s refunded: %v", l.order.Refunded, err)
	}
	refund.Total = nil
	if _, err := l.step(t, process.Acted{By: agora.BySeller, Message: refund}); err != nil {
		t.Errorf("the rest cannot be refunded: %v", err)
	}
}

func TestAHostedSellersGoodsAreNotLateBecauseTheServerIs(t *testing.T) {
	for _, delay := range []time.Duration{time.Millisecond, 30 * day} {
		l := newLife()
		l.order.HostedBuyer, l.order.Shipment = true, &process.Shipment{At: l.order.DeliveryAt}
		_, started := l.step(t, process.Started{})
		l.at.Now = l.order.DeliveryAt.Add(delay)
		_, fired := l.step(t, process.TimerFired{})
		if err := errors.Join(started, fired); err != nil {
			t.Fatal(err)
		}
		if o := l.order; o.Status != agora.OrderCompleted || !o.DeliveredAt.Equal(o.DeliveryAt) {
			t.Errorf("with a timer %s late, the order is %s and was delivered at %s", delay, o.Status, o.DeliveredAt)
		}
	}
}
