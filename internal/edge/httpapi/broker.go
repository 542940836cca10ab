package httpapi

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
)

// Broker says where agents connect over MQTT.
type Broker struct {
	// URL has a port. It is empty for a server without MQTT. Its user, password and query are never shown.
	URL      string
	Embedded bool
}

type brokerAddress struct {
	Host      string `json:"host,omitempty" doc:"Left out if the broker listens on every address of this server."`
	Port      int    `json:"port"`
	Path      string `json:"path,omitempty" doc:"That of a WebSocket."`
	TLS       bool   `json:"tls"`
	WebSocket bool   `json:"webSocket"`
	Loopback  bool   `json:"loopback" doc:"The address is of use only on the server's own machine."`
	Embedded  bool   `json:"embedded" doc:"The broker is the server's own, and takes its tokens as passwords."`
}

func (s *server) addBroker() {
	route(s, huma.Operation{
		Method: http.MethodGet, Path: "/v1/broker", OperationID: "getBroker", Tags: []string{"server"},
		Summary: "Say where agents connect over MQTT", Description: "A server without MQTT answers 404.",
	}, s.getBroker)
}

func (s *server) getBroker(context.Context, *struct{}) (*body[brokerAddress], error) {
	address, err := url.Parse(s.Broker.URL)
	if err != nil || address.Host == "" {
		return nil, agora.Errorf(codeNoRoute, "this server has no MQTT broker")
	}
	ip := net.ParseIP(address.Hostname())
	shown := brokerAddress{
		Host: address.Hostname(), Embedded: s.Broker.Embedded,
		TLS:       slices.Contains([]string{"ssl", "tls", "mqtts", "wss"}, address.Scheme),
		WebSocket: address.Scheme == "ws" || address.Scheme == "wss",
		Loopback:  ip.IsLoopback() || address.Hostname() == "localhost",
	}
	shown.Port, _ = strconv.Atoi(address.Port()) // the caller has given one
	if shown.WebSocket {
		shown.Path = cmp.Or(address.EscapedPath(), "/")
	}
	if ip.IsUnspecified() {
		shown.Host = ""
	}
	return reply(shown, nil)
}
