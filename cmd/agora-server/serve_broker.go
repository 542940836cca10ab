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
	Broker             string `placeholder:"URL" help:"An existing MQTT broker: tcp://, mqtt://, ssl://, tls://, mqtts://, ws:// or wss://."`
	BrokerUser         string `placeholder:"NAME" help:"The user name at that broker. Servers on one --database replace {n} in it with a number of their own."`
	BrokerPassword     string `placeholder:"TEXT" help:"The password at that broker. Other users of the machine can see a flag, so prefer the variable or the file."`
	BrokerPasswordFile string `placeholder:"FILE" help:"A file that holds the password."`
	BrokerCA           string `name:"broker-ca" placeholder:"FILE" help:"PEM certificates to trust for that broker, in place of the system's."`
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
	if o.TLS, err = f.trust(); err != nil {
		return o, err
	}
	inURL, err := mqttapi.Options{Broker: f.Broker, TLS: o.TLS}.ClientOptions("")
	if err != nil {
		return o, usagef("--broker: %w", err)
	}
	password, err := f.password()
	o.Broker, o.Username, o.Password = inURL.Servers[0].String(), cmp.Or(f.BrokerUser, inURL.Username), cmp.Or(password, inURL.Password)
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
		return nil, usagef("--broker-ca: %s holds no PEM certificate", f.BrokerCA)
	}
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, nil
}
