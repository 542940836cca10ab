package mqttapi

import (
	"bytes"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/edge/broker"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	register = `{"id":"a","action":"REGISTER","catalog":[{"item":"black olives"}]}`
	offer    = `{"id":%q,"action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"black olives","quantity":4}],` +
		`"total":"1.50"}]}`

	oliveBuyer = `{"role":"buyer","budget":"20$","deadline":"2024-05-25","goals":[{"item":"black olives","quantity":4}]}`
)

// files are those of configurations/, by path.
type files map[string]string

// bazaar is an agora with a buyer and no seller, that waits long for replies and has no haggling.
func bazaar() files {
	return files{
		"bazaar/agora.JSON":        `{"clock":{"start":"2024-05-20T09:00:00Z"},"replyTimeout":"60s","negotiationRounds":0}`,
		"bazaar/agents/Xenos.JSON": oliveBuyer,
	}
}

// rig is a broker and an executor, and a bridge between them once connected.
type rig struct {
	*testing.T
	dir      string
	logged   logBuffer
	broker   *broker.Broker
	executor *executor.Executor
	bridge   *Bridge
	// mosquitto, unless nil, stands in for broker.
	mosquitto *mqtttest.MosquittoBroker
}

// serve connects a rig. With no files it serves the embedded examples.
func serve(t *testing.T, configurations files) *rig {
	t.Helper()
	r := newRig(t, configurations)
	r.connect(r.broker.Addr())
	return r
}

func newRig(t *testing.T, configurations files) *rig {
	t.Helper()
	r := newMarket(t, configurations)
	r.startBroker("127.0.0.1:0")
	return r
}

// newMarket returns a rig without a broker.
func newMarket(t *testing.T, configurations files) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{T: t, dir: t.TempDir()}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.logged.String())
		}
	})
	for name, content := range configurations {
		path := filepath.Join(r.dir, "configurations", name)
		r.must(os.MkdirAll(filepath.Dir(path), 0o750))
		r.must(os.WriteFile(path, []byte(content), 0o600))
	}
	r.open()
	return r
}

func (r *rig) logger() *slog.Logger { return slog.New(slog.NewTextHandler(&r.logged, nil)) }

func (r *rig) open() {
	r.Helper()
	e, err := executor.Open(r.Context(), r.dir, executor.Options{Logger: r.logger()})
	r.must(err)
	r.Cleanup(func() { r.must(e.Close()) })
	r.executor = e
}

func (r *rig) startBroker(addr string) {
	r.Helper()
	b, err := broker.Start(broker.Options{Addr: addr, StoreDir: filepath.Join(r.dir, "broker"), Logger: r.logger()})
	r.must(err)
	r.Cleanup(b.Close)
	r.broker = b
}

// restartBroker is how a test makes sure that the broker knows who has left. A message
// sent to a connection that is still closing comes again later, behind newer ones.
func (r *rig) restartBroker() {
	r.Helper()
	r.broker.Close()
	r.startBroker("127.0.0.1:0")
}

func (r *rig) connect(addr string) {
	r.Helper()
	r.connectWith(Options{Broker: "tcp://" + addr})
}

func (r *rig) connectWith(o Options) {
	r.Helper()
	o.Logger = r.logger()
	b, err := Connect(r.Context(), r.executor, o)
	r.must(err)
	r.Cleanup(b.Close)
	r.bridge = b
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// dial connects an agent of the bazaar.
func (r *rig) dial(agentID string, options ...mqtttest.Option) *mqtttest.Agent {
	r.Helper()
	if r.mosquitto != nil {
		return mqtttest.Dial(r.T, r.mosquitto.URL, "bazaar", agentID,
			append(options, mqtttest.Login(agentID, mqtttest.Password(agentID)))...)
	}
	return mqtttest.Dial(r.T, r.broker.Addr(), "bazaar", agentID, options...)
}

// seller registers a seller of black olives.
func (r *rig) seller(agentID string, options ...mqtttest.Option) *mqtttest.Agent {
	r.Helper()
	a := r.dial(agentID, options...)
	a.Send(register)
	a.Expect(agora.ActionAnswer)
	return a
}

// start runs a buyer of the bazaar in the background.
func (r *rig) start(buyer string) {
	r.Helper()
	_, err := r.executor.Start(r.Context(), buyer, "bazaar")
	r.must(err)
}

func (r *rig) finish(buyer string) executor.Summary {
	r.Helper()
	summary, err := r.executor.Run(r.Context(), buyer, "bazaar")
	r.must(err)
	return summary
}

// heard reports whether a buyer's conversation holds an ERROR with a code.
func (r *rig) heard(buyer string, code agora.Code) bool {
	r.Helper()
	file, err := r.executor.File(r.Context(), buyer, "bazaar")
	r.must(err)
	for _, entry := range file.Conversation {
		if entry.Message != nil && entry.Message.Code == code {
			return true
		}
	}
	return false
}

func (r *rig) listed(agentID string) bool {
	a, err := r.executor.Agent(r.Context(), agentID, "bazaar")
	return err == nil && a.Listed
}

// post has the market write a message that answers an id, without the broker's help.
func (r *rig) post(agentID, id string) {
	r.Helper()
	r.must(r.executor.Receive(r.Context(), agentID, "bazaar", fmt.Appendf(nil, `{"id":%q,"action":"REGISTER"}`, id)))
}

// database opens the executor's own database, to look into it or make it fail.
func (r *rig) database() *sql.DB {
	r.Helper()
	db, err := sql.Open("sqlite", filepath.Join(store.DataDir(r.dir), "agora.db")+"?_pragma=busy_timeout(30000)")
	r.must(err)
	r.Cleanup(func() { r.must(db.Close()) })
	return db
}

// failWrites makes one kind of write fail, such as "INSERT ON inbox", until repair is called.
func (r *rig) failWrites(kind string) (repair func()) {
	r.Helper()
	db := r.database()
	_, err := db.Exec(`CREATE TRIGGER fault BEFORE ` + kind + ` BEGIN SELECT RAISE(ABORT, 'the disk is on fire'); END`)
	r.must(err)
	return func() {
		_, err := db.Exec(`DROP TRIGGER fault`)
		r.must(err)
	}
}

func (r *rig) awaitEmptyOutbox() {
	r.Helper()
	db := r.database()
	r.await("an empty outbox", func() bool {
		var count int
		r.must(db.QueryRow(`SELECT count(*) FROM outbox JOIN agoras ON id = agora WHERE seq > published`).Scan(&count))
		return count == 0
	})
}

func (r *rig) awaitReady(ready bool) {
	r.Helper()
	r.await(fmt.Sprint("readiness to be ", ready), func() bool { return (r.bridge.Ready() == nil) == ready })
}

func (r *rig) awaitLog(text string) {
	r.Helper()
	r.await("the log to say "+text, func() bool { return strings.Contains(r.logged.String(), text) })
}

func (r *rig) await(what string, condition func() bool) {
	r.Helper()
	for deadline := time.Now().Add(mqtttest.Timeout); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("waited in vain for %s", what)
		}
	}
}

// expectNothingMore relies on an agent's answers coming in order.
func (r *rig) expectNothingMore(a *mqtttest.Agent) {
	r.Helper()
	a.Send(`{"id":"probe","action":"PROBE"}`)
	if m := a.Next(); m.ReplyTo != "probe" {
		r.Fatalf("unexpected message %+v", m)
	}
}

func (r *rig) expectAnswerTo(a *mqtttest.Agent, id string) {
	r.Helper()
	if m := a.Expect(agora.ActionAnswer); m.ReplyTo != id {
		r.Fatalf("got the answer to %q, want that to %q", m.ReplyTo, id)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
