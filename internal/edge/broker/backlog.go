package broker

import (
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const (
	// maxBacklog is the most bytes of undelivered messages, over all sessions.
	maxBacklog = 1 << 30
	// backlogStream is where NATS keeps them.
	backlogStream = "$MQTT_msgs"
	// backlogSubjects comes before a topic there.
	backlogSubjects = "$MQTT.msgs."
)

// limitBacklog has the oldest undelivered messages give way to new ones. NATS would
// create their stream without a limit, and one abandoned session could then fill
// the store and lock all clients out.
func limitBacklog(conn *nats.Conn, bytes int64) error {
	config := server.StreamConfig{
		Name: backlogStream, Subjects: []string{backlogSubjects + ">"}, Storage: server.FileStorage,
		Retention: server.InterestPolicy, MaxBytes: bytes, Discard: server.DiscardOld,
	}
	err := request(conn, "UPDATE."+backlogStream, config)
	if server.IsNatsErr(err, server.JSStreamNotFoundErr) {
		return request(conn, "CREATE."+backlogStream, config)
	}
	return err
}
