package mqttapi

import (
	"crypto/tls"
	"errors"
	"net"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
)

// clientID names the session in which the broker keeps messages while the server is away.
const clientID = "agora-server"

var errSubscription = errors.New("the broker refuses a QoS 1 subscription to " + agentTopics)

// sessionOptions sets no limit on incoming packets: paho would disconnect at a larger
// one, and the broker would send it again on every new connection.
func (o Options) sessionOptions() (*mqtt.ClientOptions, error) {
	options, err := o.ClientOptions(clientID)
	if err != nil {
		return nil, err
	}
	return options.SetCleanSession(false).SetAutoAckDisabled(true).SetAutoReconnect(false), nil
}

// needsOperator reports whether a failure to connect is one that waiting will not fix.
func needsOperator(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	for _, refusal := range []error{
		packets.ErrorRefusedIDRejected, packets.ErrorRefusedBadProtocolVersion, errSubscription,
	} {
		if errors.Is(err, refusal) {
			return true
		}
	}
	return untrusted || notTLS || isRefusedLogin(err)
}

func isRefusedLogin(err error) bool {
	return errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword) || errors.Is(err, packets.ErrorRefusedNotAuthorised)
}

// isUnreachable reports whether no connection could be opened at all.
func isUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
