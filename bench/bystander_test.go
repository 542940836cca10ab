//go:build linux

package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/testing/worktest"
)

// bystanderPause is between a bystander's writes. It is short beside any stall that matters.
const bystanderPause = 5 * time.Millisecond

// scene is a workspace that is open in this process. The work is done in the agora "fair", and "quiet" stands by.
type scene struct {
	*executor.Executor
	b   *testing.B
	dir string
	ids atomic.Int64
	// delivered is the last outgoing message that has been read, and unread are the next.
	delivered int64
	unread    []executor.Letter
}

func newScene(b *testing.B, files worktest.Files) *scene {
	const flow = `{"initial": "entering", "states": ["entering", "waiting-for-offers", "success", "failure"]}`
	all := worktest.Files{
		"fair/agora.JSON": `{"replyTimeout": "5m"}`, "fair/states.JSON": flow,
		"quiet/agora.JSON": `{}`, "quiet/states.JSON": flow,
	}
	maps.Copy(all, files)
	dir := worktest.New(b, all).Dir
	e, err := executor.Open(b.Context(), dir, executor.Options{Logger: slog.New(slog.DiscardHandler)})
	must(b, err)
	return &scene{Executor: e, b: b, dir: dir}
}

// sendTo hands in a remote agent's message, whose fields follow its id.
func (s *scene) sendTo(agoraID, from, fields string) error {
	return s.Receive(s.b.Context(), from, agoraID, fmt.Appendf(nil, `{"id":"%d",%s}`, s.ids.Add(1), fields))
}

func (s *scene) send(from, format string, args ...any) {
	must(s.b, s.sendTo("fair", from, fmt.Sprintf(format, args...)))
}

// sendEach has sellers send at the same time, as they would through a broker.
func (s *scene) sendEach(sellers int, fields string) {
	var sends errgroup.Group
	sends.SetLimit(500)
	for n := range sellers {
		sends.Go(func() error { return s.sendTo("fair", sellerName(n), fields) })
	}
	must(s.b, sends.Wait())
}

func sellerName(n int) string { return fmt.Sprint("s", n) }

// await returns the next message with an action for an agent, or for anyone, and passes over all before it.
func (s *scene) await(to string, action agora.Action) (m agora.Message) {
	ctx, cancel := context.WithTimeout(s.b.Context(), 20*time.Second)
	defer cancel()
	for {
		if len(s.unread) == 0 {
			outgoing, err := s.Outbox(ctx, "fair", s.delivered)
			must(s.b, err)
			s.unread = outgoing
		}
		for _, next := range s.unread {
			s.delivered, s.unread = next.Seq, s.unread[1:]
			if next.To == "bystander" {
				continue
			}
			m = agora.Message{}
			must(s.b, json.Unmarshal(next.Payload, &m))
			if m.Action == agora.ActionError {
				s.b.Fatalf("%s was refused: %s", next.To, m.Text)
			}
			if m.Action == action && (next.To == to || to == agora.Everyone) {
				return m
			}
		}
	}
}

// slowestBeside does some work while a bystander makes small writes in each agora, and returns the slowest of each.
func (s *scene) slowestBeside(work func()) (same, other time.Duration) {
	var bystanders sync.WaitGroup
	var over atomic.Bool
	for agoraID, slowest := range map[string]*time.Duration{"fair": &same, "quiet": &other} {
		bystanders.Go(func() {
			for ; !over.Load(); time.Sleep(bystanderPause) {
				began := time.Now()
				// The message and its refusal are stored.
				if err := s.sendTo(agoraID, "bystander", `"action":"LEAVE"`); err != nil {
					s.b.Error(err)
				}
				*slowest = max(*slowest, time.Since(began))
			}
		})
	}
	work()
	over.Store(true)
	bystanders.Wait()
	return same, other
}

// cost is what this process has spent on some work. The disk is what the workspace holds once it is closed.
type cost struct{ cpuMS, writtenMB, peakMB, diskMB float64 }

func (s *scene) costOf(work func()) cost {
	runtime.GC()
	forgetOwnPeak(s.b)
	cpu, written := cpuTime(s.b), procFigure(s.b, "io", "wchar")
	work()
	return cost{
		cpuMS:     milliseconds(cpuTime(s.b) - cpu),
		writtenMB: (procFigure(s.b, "io", "wchar") - written) / (1 << 20),
		peakMB:    procFigure(s.b, "status", "VmHWM") / 1024,
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func procFigure(b *testing.B, file, name string) float64 {
	text, err := os.ReadFile("/proc/self/" + file)
	must(b, err)
	figure, err := strconv.ParseFloat(string(regexp.MustCompile(name + `:\s+(\d+)`).FindSubmatch(text)[1]), 64)
	must(b, err)
	return figure
}

func medianOf(costs []cost, figure func(cost) float64) float64 {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(figure(a), figure(b)) })
	return figure(costs[len(costs)/2])
}

// awaitIdle returns once this process uses less than half of a core, or after five seconds.
func (s *scene) awaitIdle() {
	const interval = 200 * time.Millisecond
	for range 25 {
		before := cpuTime(s.b)
		time.Sleep(interval)
		if cpuTime(s.b)-before < interval/2 {
			return
		}
	}
}
