package broker

import (
	"bytes"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/eclipse/paho.mqtt.golang/packets"
	"github.com/nats-io/nats-server/v2/server"
)

// mayMatchEvents errs toward yes.
var mayMatchEvents = regexp.MustCompile(`#$|^(?:[^/]*/){3}(?:events|\+)$`)

// audience knows whether anybody would get an agora's events.
type audience struct {
	// connected has the subscriptions of the clients that are here.
	connected atomic.Pointer[server.Account]
	// absent says that a persistent session has subscribed. It stays so until the next start.
	absent atomic.Bool
}

// Watched reports whether a client, connected or not, may have subscribed to an agora's events.
func (b *Broker) Watched(agoraID string) bool {
	a := &b.core.audience
	return a.absent.Load() || a.connected.Load().SubscriptionInterest("agora.v1."+agoraID+".events")
}

// survey takes in the sessions that a server has found in its store.
func (a *audience) survey(s *server.Server) error {
	a.connected.Store(s.GlobalAccount())
	stored, err := s.Jsz(&server.JSzOptions{Accounts: true, Streams: true, Consumer: true, Config: true})
	if err != nil {
		return err
	}
	for _, account := range stored.AccountDetails {
		for _, stream := range account.Streams {
			for _, consumer := range stream.Consumer {
				if server.SubjectsCollide(consumer.Config.FilterSubject, backlogSubjects+"agora.v1.*.events") {
					a.absent.Store(true)
				}
			}
		}
	}
	return nil
}

// noteLasting takes the body of a persistent session's SUBSCRIBE, before the core does.
func (a *audience) noteLasting(body []byte) {
	subscription := packets.SubscribePacket{FixedHeader: packets.FixedHeader{RemainingLength: len(body)}}
	// The core refuses one that is malformed.
	if subscription.Unpack(bytes.NewReader(body)) == nil &&
		slices.ContainsFunc(subscription.Topics, mayMatchEvents.MatchString) {
		a.absent.Store(true)
	}
}
