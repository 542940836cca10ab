package broker

import (
	"encoding/json"
	"time"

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
func (c *core) limitBacklog(bytes int64) error {
	conn, err := nats.Connect("", nats.InProcessServer(c.server), nats.UserInfo(string(unrestricted), c.secret), nats.NoReconnect())
	if err != nil {
		return err
	}
	defer conn.Close()
	config := server.StreamConfig{
		Name: backlogStream, Subjects: []string{backlogSubjects + ">"}, Storage: server.FileStorage,
		Retention: server.InterestPolicy, MaxBytes: bytes, Discard: server.DiscardOld,
	}
	err = putStream(conn, "UPDATE", config)
	if server.IsNatsErr(err, server.JSStreamNotFoundErr) {
		return putStream(conn, "CREATE", config)
	}
	return err
}

func putStream(conn *nats.Conn, verb string, config server.StreamConfig) error {
	request, err := json.Marshal(config)
	if err != nil {
		return err
	}
	reply, err := conn.Request("$JS.API.STREAM."+verb+"."+config.Name, request, 30*time.Second)
	if err != nil {
		return err
	}
	var response server.ApiResponse
	if err := json.Unmarshal(reply.Data, &response); err != nil {
		return err
	}
	return response.ToError()
}
