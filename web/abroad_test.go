package web_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"log/slog"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/mqttapi"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/pgtest"
)

var abroad = flag.Bool("abroad", false, "run every test on PostgreSQL and Mosquitto, with a browser in Germany")

func locale() string {
	if *abroad {
		return "de-DE"
	}
	return "en-US"
}

// settle gives a target of Chromium the locale and the time zone of the run.
func settle(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
	zone := "UTC"
	if *abroad {
		zone = "Europe/Berlin"
	}
	_, errLocale := chromedp.Call(ctx, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: locale()})
	_, errZone := chromedp.Call(ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	return chromedp.Void{}, errors.Join(errLocale, errZone)
}

var (
	germanMonths = map[string]string{
		"Jan": "Jan.", "Feb": "Feb.", "Mar": "März", "Apr": "Apr.", "May": "Mai", "Jun": "Juni",
		"Jul": "Juli", "Aug": "Aug.", "Sep": "Sept.", "Oct": "Okt.", "Nov": "Nov.", "Dec": "Dez.",
	}
	usDate   = regexp.MustCompile(`\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) (\d\d?)\b(?:,( \d{4}))?`)
	usNumber = regexp.MustCompile(`([$€£¥])(\d+(?:,\d{3})*(?:\.\d+)?)|\b\d{1,3}(?:,\d{3})+\b`)
)

// localised rewrites "$1,234.50", "1,234" and "May 22, 2024" for the locale of the run.
func localised(text string) string {
	if !*abroad {
		return text
	}
	swap := strings.NewReplacer(",", ".", ".", ",")
	text = usNumber.ReplaceAllStringFunc(text, func(number string) string {
		parts := usNumber.FindStringSubmatch(number)
		if parts[1] == "" {
			return swap.Replace(number)
		}
		return swap.Replace(parts[2]) + "\u00a0" + parts[1]
	})
	return usDate.ReplaceAllStringFunc(text, func(date string) string {
		parts := usDate.FindStringSubmatch(date)
		return parts[2] + ". " + germanMonths[parts[1]] + parts[3]
	})
}

// postgres is started by the first test that needs it, since that takes longer than most tests do.
var postgres sharedPostgres

// sharedPostgres reports errors to the test that uses it, and keeps its cleanups for the end of the run.
type sharedPostgres struct {
	testing.TB
	mutex    sync.Mutex
	server   *pgtest.Server
	cleanups []func()
}

func (s *sharedPostgres) Cleanup(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *sharedPostgres) newDatabase(t testing.TB) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.TB = t
	if s.server == nil {
		s.server = pgtest.Start(s)
	}
	return s.server.NewDatabase()
}

func (s *sharedPostgres) end() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// backing is the external database and broker of a site.
type backing struct {
	database, broker string
	bridge           *mqttapi.Bridge
}

func newBacking(t testing.TB) backing {
	if !*abroad {
		return backing{}
	}
	return backing{database: postgres.newDatabase(t), broker: mqtttest.Mosquitto(t).URL}
}

func (b *backing) connect(t testing.TB, e *executor.Executor) {
	if b.broker == "" {
		return
	}
	var err error
	options := mqttapi.Options{Broker: b.broker, Logger: slog.New(slog.DiscardHandler)}
	b.bridge, err = mqttapi.Connect(context.Background(), e, options)
	must(t, err)
}

func (b *backing) disconnect() {
	if b.bridge != nil {
		b.bridge.Close()
	}
}

// send has a remote agent send one message, through the broker if there is one, and waits for its reply.
func (s *site) send(agent, agoraID, message string) {
	s.t.Helper()
	if s.broker == "" {
		must(s.t, s.Receive(s.t.Context(), agent, agoraID, []byte(message)))
		return
	}
	client := mqtttest.Dial(s.t, s.broker, agoraID, agent)
	client.Send(message)
	client.Receive()
}

// exec changes the database behind the server's back.
func (s *site) exec(statement string) {
	s.t.Helper()
	driver, source := "pgx", s.database
	if source == "" {
		driver, source = "sqlite", filepath.Join(store.DataDir(s.dir), "agora.db")+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, source)
	must(s.t, err)
	_, err = db.Exec(statement)
	must(s.t, errors.Join(err, db.Close()))
}
