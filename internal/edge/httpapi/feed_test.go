package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

// textThrough returns the frames of a stream's events, up to the one with an id.
func (s stream) textThrough(last int) string {
	s.t.Helper()
	var all strings.Builder
	for {
		lines := s.frame()
		if strings.HasPrefix(lines[0], ":") {
			continue
		}
		fmt.Fprintln(&all, lines)
		if lines[0] == fmt.Sprint("id: ", last) {
			return all.String()
		}
	}
}

func TestAllStreamsGetTheSameEventsWheneverTheyJoin(t *testing.T) {
	s, path := start(t, setup{}), heraklion+"/events"
	s.post(xenos, "").is(200) // before there is a feed
	var streams []stream
	for range 4 {
		for range 5 {
			streams = append(streams, s.follow(path))
		}
		s.post(xenos, "").is(200)
	}
	last := s.lastEvent(heraklion)
	s.follow(path).skipTo(last)
	want := s.follow(path).textThrough(last)
	for _, events := range streams {
		equal(t, "the events", events.textThrough(last), want)
	}
	for after := 1; after < last; after++ {
		_, rest, _ := strings.Cut(want, fmt.Sprintf("[id: %d ", after+1))
		got := s.follow(fmt.Sprint(path, "?after=", after)).textThrough(last)
		equal(t, "the resumed events", got, fmt.Sprintf("[id: %d %s", after+1, rest))
	}
}

func TestAnOwnerTakesNothingFromTheFeedThatAnAdminFollows(t *testing.T) {
	m := startTeam(t, executor.Options{})
	ofAdmin, ofRalph := m.admin.follow(), m.ralph.follow()
	m.mona.buy("Marten", "oar")
	m.ralph.buy("Remy", "fig")
	m.mona.untilHeld("Mynah")
	seen := m.eventsUntilNow(ofRalph)
	equal(t, "Ralph sees his buyer", strings.Contains(seen, "Remy"), true)
	equal(t, "Ralph sees Mona's", strings.Contains(seen, "Marten") || strings.Contains(seen, "Mynah"), false)
	equal(t, "the admin sees Mona's", strings.Contains(m.eventsUntilNow(ofAdmin), "Marten"), true)
}

func TestAStreamThatHasHadEventsGetsNoneAfterARevocation(t *testing.T) {
	s := start(t, setup{})
	admin := s.bearer(access.Admin)
	kept := s.follow(heraklion+"/events", authorization, admin)
	// The poll would end a stream within 100 ms anyway, so an event has several chances to come first.
	for range 5 {
		viewer := s.bearer(access.Viewer)
		events := s.follow(heraklion+"/events", authorization, viewer)
		s.post(heraklion+"/reset", "", authorization, admin).is(204)
		events.skipTo(decode[struct{ LastEvent int }](s.get(heraklion, authorization, admin)).LastEvent)
		s.revoke(viewer)
		s.post(heraklion+"/reset", "", authorization, admin).is(204)
		events.ends()
	}
	kept.skipTo(10)
}

func TestAFeedKeepsOnlyItsNewestFrames(t *testing.T) {
	const size, kept = writeBytes / 2, 2 * feedBytes / writeBytes
	f := &feed{feedState: feedState{changed: make(chan struct{})}}
	for id := range int64(3 * kept) {
		f.add([]frame{{id + 1, make([]byte, size)}}, 0)
	}
	equal(t, "the bytes", f.bytes, feedBytes)
	frames, state := f.after(2*kept - 1)
	equal(t, "the frames for a stream that is behind", len(frames), 0)
	frames, _ = f.after(state.start)
	equal(t, "the frames of one write", len(frames), 2)
	equal(t, "the oldest frame", frames[0].id, 2*kept+1)

	f.add([]frame{{3*kept + 1, make([]byte, feedBytes+1)}}, 0)
	frames, state = f.after(3 * kept)
	equal(t, "what is kept of a frame that is too large", len(frames)+f.bytes, 0)
	equal(t, "the end", state.end, 3*kept+1)
}

func TestAFeedEndsWithItsLastStream(t *testing.T) {
	var api *server
	s := start(t, setup{adjust: func(made *server, _ *httptest.Server) { api = made }})
	a, err := s.executor.Agora(t.Context(), "heraklion")
	must(t, err)
	first, leaveFirst := api.joinFeed(a)
	second, leaveSecond := api.joinFeed(a)
	equal(t, "the feed is shared", first == second, true)
	leaveFirst()
	must(t, first.state().err)
	leaveSecond()
	equal(t, "why it ended", errors.Is(first.state().err, context.Canceled), true)
	equal(t, "the feeds", len(api.feeds.byAgora), 0)
}
