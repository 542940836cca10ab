package broker

import (
	"encoding/json"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const (
	requestTimeout = 30 * time.Second
	// retainedStream is where NATS keeps retained messages, and retainedPresences selects among them.
	retainedStream    = "$MQTT_rmsgs"
	retainedPresences = "$MQTT.rmsgs.agora.v1.*.presence.*"
)

// prepareStreams must come before the first MQTT client, for which NATS loads its streams.
func (c *core) prepareStreams() error {
	login := nats.UserInfo(string(unrestricted), c.secret)
	conn, err := nats.Connect("", nats.InProcessServer(c.server), login, nats.NoReconnect())
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := limitBacklog(conn, c.backlog); err != nil {
		return err
	}
	return forgetPresences(conn)
}

// forgetPresences drops the retained presences, which speak of connections that ended with the last
// run. The server would take a retained "online" for news when it subscribes.
func forgetPresences(conn *nats.Conn) error {
	err := request(conn, "PURGE."+retainedStream, server.JSApiStreamPurgeRequest{Subject: retainedPresences})
	if server.IsNatsErr(err, server.JSStreamNotFoundErr) {
		return nil
	}
	return err
}

// request calls an operation of JetStream's API for streams.
func request(conn *nats.Conn, operation string, arguments any) error {
	body, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	reply, err := conn.Request("$JS.API.STREAM."+operation, body, requestTimeout)
	if err != nil {
		return err
	}
	var response server.ApiResponse
	if err := json.Unmarshal(reply.Data, &response); err != nil {
		return err
	}
	return response.ToError()
}
