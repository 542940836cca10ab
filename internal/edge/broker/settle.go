package broker

import (
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

const (
	// stoppingStore is what NATS logs when its clients have gone and its store is next.
	stoppingStore = "Initiating JetStream Shutdown..."
	// requestQueue names the queue in which MQTT sessions' requests wait for the store.
	requestQueue = "MQTT send"
	settlePause  = time.Millisecond
	// settlePatience is how long the requests may go without getting fewer.
	settlePatience = 30 * time.Second
)

// settlingLog holds up NATS's shutdown until the store has served all requests.
//
// NATS deletes a clean session's subscriptions in the background, also when it ends
// the session itself to shut down. A deletion that overlaps the store's stop sees no
// subscription left, and purges the messages of every absent client. The log is the
// only hook between the two steps.
type settlingLog struct {
	serverLog
	server *server.Server
}

func (l settlingLog) Noticef(format string, args ...any) {
	l.serverLog.Noticef(format, args...)
	if format == stoppingStore {
		l.settle()
	}
}

func (l settlingLog) settle() {
	fewest, since := l.unserved(), time.Now()
	for fewest > 0 {
		time.Sleep(settlePause)
		if left := l.unserved(); left < fewest {
			fewest, since = left, time.Now()
		} else if time.Since(since) > settlePatience {
			l.log.Error("the broker stops although its store is stuck, and may lose messages", "requests", left)
			return
		}
	}
}

// unserved counts requests in the order in which they travel, so that none slips past.
func (l settlingLog) unserved() (count uint64) {
	for _, queue := range *l.server.Ipqueuesz(&server.IpqueueszOptions{Filter: requestQueue}) {
		count += uint64(queue.Pending + queue.InProgress)
	}
	if store, err := l.server.Jsz(nil); err == nil {
		count += store.API.Inflight
	}
	return count
}
