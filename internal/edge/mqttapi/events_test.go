package mqttapi

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func (r *rig) watch() *mqtttest.Client {
	r.Helper()
	return mqtttest.Subscribe(r.T, r.broker.Addr(), "agora/v1/bazaar/events")
}

func (r *rig) nextEvent(viewer *mqtttest.Client) (event executor.Event) {
	r.Helper()
	r.must(json.Unmarshal(viewer.Receive(), &event))
	return event
}

func (r *rig) lastEvent() int64 {
	r.Helper()
	a, err := r.executor.Agora(r.Context(), "bazaar")
	r.must(err)
	return a.LastEvent
}

// expectFeed reads, in order, all the events that there are after one.
func (r *rig) expectFeed(viewer *mqtttest.Client, after int64) (events []executor.Event) {
	r.Helper()
	for id, last := after+1, r.lastEvent(); id <= last; id++ {
		event := r.nextEvent(viewer)
		if event.ID != id {
			r.Fatalf("got event %d, want %d", event.ID, id)
		}
		events = append(events, event)
	}
	return events
}

func (r *rig) expectChanges(viewer *mqtttest.Client, changes ...string) {
	r.Helper()
	for _, want := range changes {
		if event := r.nextEvent(viewer); event.Agent+" "+event.Change != want {
			r.Fatalf("got %+v, want %s", event, want)
		}
	}
}

func TestFeedBeginsAtConnect(t *testing.T) {
	r := newRig(t, bazaar())
	viewer := r.watch()
	r.post("earlier", "a")
	before := r.lastEvent()
	r.connect(r.broker.Addr())

	nikos := r.seller("nikos")
	r.start("Xenos")
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	r.expectAnswerTo(nikos, "b")
	r.finish("Xenos")
	sold := func(e executor.Event) bool { return e.Type == "receipt" && e.Message.Receipt.Seller == "nikos" }
	if events := r.expectFeed(viewer, before); before == 0 || !slices.ContainsFunc(events, sold) {
		t.Errorf("after event %d came %+v", before, events)
	}
}

func TestPresenceWithALastWill(t *testing.T) {
	r := newRig(t, bazaar())
	viewer, topic := r.watch(), mqtttest.Topic("bazaar", "presence", "nikos")
	nikos := r.dial("nikos", mqtttest.Will(topic, `"offline"`))
	nikos.Retain(topic, "online")
	r.connect(r.broker.Addr())
	r.expectChanges(viewer, "nikos online")

	nikos.Publish(topic, "asleep")
	nikos.Send(register)
	r.expectAnswerTo(nikos, "a")
	nikos.Vanish()
	r.expectChanges(viewer, "nikos registered", "nikos offline")
	if a, err := r.executor.Agent(t.Context(), "nikos", "bazaar"); err != nil || a.Online == nil || *a.Online {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestPresenceKeepsItsPlaceInABacklog(t *testing.T) {
	r := serve(t, bazaar())
	r.bridge.Close()
	r.restartBroker()
	viewer, nikos := r.watch(), r.dial("nikos")
	var want []string
	for n := range 20 {
		presence := []string{"online", "offline"}[n%2]
		nikos.Publish(mqtttest.Topic("bazaar", "presence", "nikos"), presence)
		nikos.Send(fmt.Sprintf(`{"id":"%d","action":"REGISTER"}`, n))
		want = append(want, "nikos "+presence, "nikos registered")
	}
	r.connect(r.broker.Addr())
	r.expectChanges(viewer, want...)
}

func TestEventTooLargeForTheBrokerKeepsItsID(t *testing.T) {
	event := executor.Event{ID: 7, Agent: "nikos", Message: &agora.Message{Text: strings.Repeat("a", maxOutgoing)}}
	batch, err := encodeEvents("bazaar", []executor.Event{event})
	if err != nil || len(batch[0].payload) > maxOutgoing || !strings.Contains(string(batch[0].payload), `"id":7`) {
		t.Errorf("got %.100s, %v", batch, err)
	}
}

func TestEventsArePublishedOnlyToAnAudience(t *testing.T) {
	r := newRig(t, bazaar())
	var watched atomic.Bool
	var looks atomic.Int64
	viewer := r.watch()
	r.connectWith(Options{Broker: "tcp://" + r.broker.Addr(), Watched: func(string) bool {
		defer looks.Add(1)
		return watched.Load()
	}})
	r.post("unseen", "a")
	r.await("the event to be passed over", func() bool { return looks.Load() > 0 })
	before := r.lastEvent()
	watched.Store(true)
	r.post("seen", "a")
	if events := r.expectFeed(viewer, before); len(events) == 0 || events[0].Agent != "seen" {
		t.Errorf("got %+v", events)
	}
}
