package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"os"
	"strings"

	"github.com/agora/agora/internal/edge/mqttapi"
)

// brokerFlags say how to reach a broker that runs elsewhere.
type brokerFlags struct {
	Broker             string `group:"MQTT broker" placeholder:"URL" help:"Connect to this broker: tcp://, mqtt://, ssl://, tls://, mqtts://, ws:// or wss://."`
	BrokerUser         string `group:"MQTT broker" placeholder:"NAME" help:"The user name. Servers that share a --database each replace {n} in it with their own number."`
	BrokerPassword     string `group:"MQTT broker" placeholder:"TEXT" help:"The password. Prefer the variable or a file, because other users can see flags."`
	BrokerPasswordFile string `group:"MQTT broker" placeholder:"FILE" help:"Read the password from this file."`
	BrokerCA           string `name:"broker-ca" group:"MQTT broker" placeholder:"FILE" help:"PEM certificates to trust for the broker, instead of the system's."`
}

// options returns how to connect. Its Broker holds no user or password, so it can be
// shown, and is empty without --broker.
func (f brokerFlags) options() (o mqttapi.Options, err error) {
	if f.Broker == "" {
		if f != (brokerFlags{}) {
			return o, usagef("--broker-user, --broker-password, --broker-password-file and --broker-ca need a --broker")
		}
		return o, nil
	}
	o.TLS, err = f.trust()
	if err != nil {
		return o, err
	}
	inURL, err := mqttapi.Options{Broker: f.Broker, TLS: o.TLS}.ClientOptions("")
	if err != nil {
		return o, usagef("--broker: %w", err)
	}
	password, err := f.password()
	o.Broker = inURL.Servers[0].String()
	o.Username, o.Password = cmp.Or(f.BrokerUser, inURL.Username), cmp.Or(password, inURL.Password)
	return o, err
}

func (f brokerFlags) password() (string, error) {
	if f.BrokerPasswordFile == "" {
		return f.BrokerPassword, nil
	}
	if f.BrokerPassword != "" {
		return "", usagef("give --broker-password or --broker-password-file, not both")
	}
	content, err := os.ReadFile(f.BrokerPasswordFile)
	if err == nil && strings.TrimSpace(string(content)) == "" {
		err = errors.New("the file is empty")
	}
	if err != nil {
		return "", usagef("--broker-password-file: %w", err)
	}
	return strings.TrimRight(string(content), "\r\n"), nil
}

// trust returns nil for the system's certificates.
func (f brokerFlags) trust() (*tls.Config, error) {
	if f.BrokerCA == "" {
		return nil, nil
	}
	content, err := os.ReadFile(f.BrokerCA)
	if err != nil {
		return nil, usagef("--broker-ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(content) {
		return nil, usagef("--broker-ca: %s contains no PEM certificate", f.BrokerCA)
	}
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, nil
}
