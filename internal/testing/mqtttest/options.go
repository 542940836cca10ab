package mqtttest

import (
	"crypto/tls"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

// Option changes how a client connects.
type Option func(*mqtt.ClientOptions)

// Persistent has the broker keep a client's messages, under an id, while it is away.
func Persistent(clientID string) Option {
	return func(o *mqtt.ClientOptions) { o.SetClientID(clientID).SetCleanSession(false) }
}

// ClientID names a clean session.
func ClientID(clientID string) Option {
	return func(o *mqtt.ClientOptions) { o.SetClientID(clientID) }
}

// Will sets a retained last will.
func Will(topic, payload string) Option {
	return func(o *mqtt.ClientOptions) { o.SetWill(topic, payload, 1, true) }
}

// Login sets a user name and a password.
func Login(user, password string) Option {
	return func(o *mqtt.ClientOptions) { o.SetUsername(user).SetPassword(password) }
}

// TLS says whom to trust at an mqtts:// or wss:// URL.
func TLS(config *tls.Config) Option {
	return func(o *mqtt.ClientOptions) { o.SetTLSConfig(config) }
}
