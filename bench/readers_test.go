//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

var (
	eventReaders   = flag.Int("event-readers", 200, "how many streams BenchmarkEventReaders opens")
	readerMissions = flag.Int("reader-missions", 100, "how many missions BenchmarkEventReaders runs")
)

const (
	heraklion  = "/v1/agoras/heraklion"
	adminToken = "a token that is long enough for a benchmark"
)

// eventReader follows an agora's events, and checks that it misses none.
type eventReader struct {
	lines *bufio.Reader
	last  int64
}

func (s *server) followEvents(ctx context.Context, token string, after int64) *eventReader {
	url := fmt.Sprintf("%s%s/events?after=%d", s.http, heraklion, after)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	must(s.b, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := s.client.Do(request) //nolint:bodyclose // it is closed when the context ends
	must(s.b, err)
	context.AfterFunc(ctx, func() { _ = response.Body.Close() })
	return &eventReader{bufio.NewReaderSize(response.Body, 256<<10), after}
}

func (r *eventReader) readThrough(id int64) error {
	for r.last < id {
		line, err := r.lines.ReadSlice('\n')
		if err != nil {
			return err
		}
		number, isID := bytes.CutPrefix(bytes.TrimSpace(line), []byte("id: "))
		if !isID {
			continue
		}
		r.last++
		if string(number) != strconv.FormatInt(r.last, 10) {
			return fmt.Errorf("the event %s came in place of %d", number, r.last)
		}
	}
	return nil
}

func (s *server) asAdmin(method, path string) string {
	answer, err := call(s.b.Context(), s.client, method, s.http+heraklion+path, adminToken, "")
	must(s.b, err)
	return answer
}

func (s *server) lastEvent() int64 {
	var a executor.Agora
	must(s.b, json.Unmarshal([]byte(s.asAdmin(http.MethodGet, "")), &a))
	return a.LastEvent
}

func ownersTokens(b *testing.B, dir string, owners int) (tokens []string) {
	keeper, err := access.Open(b.Context(), store.Place{Workspace: dir}, "")
	must(b, err)
	defer keeper.Close()
	for n := range owners {
		token, err := keeper.Create(b.Context(), access.Owner, "heraklion", fmt.Sprint("owner", n))
		must(b, err)
		tokens = append(tokens, token)
	}
	return tokens
}

// watchedMission returns the server's processor time for a mission of Heraklion's, and the number of its events.
// A mission begins only when every reader has all of the one before, so no write to a reader serves two missions.
// The owners follow too, each with a token of its own, though they see little of a buyer that is not theirs.
func watchedMission(b *testing.B, binary string, readers, owners int) (cpu time.Duration, events float64) {
	dir := worktest.Heraklion(b).Dir
	s := serve(b, binary, dir)
	defer s.stop()
	ctx, leave := context.WithCancel(b.Context())
	defer leave()
	first, streams := s.lastEvent(), make([]*eventReader, readers)
	for n := range streams {
		streams[n] = s.followEvents(ctx, adminToken, first)
	}
	for _, token := range ownersTokens(b, dir, owners) {
		owner := s.followEvents(ctx, token, first)
		go func() { _, _ = io.Copy(io.Discard, owner.lines) }()
	}
	before := s.cpu()
	for range *readerMissions {
		s.asAdmin(http.MethodPost, "/reset")
		var summary executor.Summary
		answer := s.asAdmin(http.MethodPost, "/conversations/xenos/run?wait=true")
		if json.Unmarshal([]byte(answer), &summary) != nil || len(summary.Receipts) == 0 {
			b.Fatal(answer)
		}
		last := s.lastEvent()
		var reading errgroup.Group
		for _, stream := range streams {
			reading.Go(func() error { return stream.readThrough(last) })
		}
		must(b, reading.Wait())
	}
	cpu = (s.cpu() - before) / time.Duration(*readerMissions)
	return cpu, float64(s.lastEvent()-first) / float64(*readerMissions)
}

// BenchmarkEventReaders sets a mission that many clients follow over SSE beside one that none does.
// The server has tokens, so access is checked before every write to a reader.
func BenchmarkEventReaders(b *testing.B) {
	binary := build(b, "../cmd/agora-server")
	b.Setenv("AGORA_TOKEN", adminToken)
	alone, events := watchedMission(b, binary, 0, 0)
	watched, _ := watchedMission(b, binary, *eventReaders, 0)
	owners, _ := watchedMission(b, binary, 1, *eventReaders-1)
	report(b, map[string]float64{
		"cpu-ms/alone": milliseconds(alone), "cpu-ms/watched": milliseconds(watched),
		"ratio": float64(watched) / float64(alone), "ratio/owners": float64(owners) / float64(alone),
		"events/mission": events,
	})
}
