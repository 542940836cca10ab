package broker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// greetingTimeout is how long a client has for the TLS handshake and its CONNECT.
	greetingTimeout = 10 * time.Second
	// maxGreeting has room for the largest last will that MQTT allows.
	maxGreeting = 128 << 10
	mqtt311     = 4
)

var (
	errNotMQTT = errors.New("the first packet is not a valid MQTT CONNECT")
	errVersion = errors.New("this broker supports only MQTT 3.1.1")
)

// readGreeting reads a client's CONNECT.
func readGreeting(client *bufio.Reader) (*packets.ConnectPacket, error) {
	body, err := readGreetingBody(client)
	if err != nil {
		return nil, err
	}
	greeting := packets.NewControlPacket(packets.Connect).(*packets.ConnectPacket)
	err = greeting.Unpack(bytes.NewBuffer(body))
	switch {
	// The version comes early, and what follows it in MQTT 5 may not unpack.
	case greeting.ProtocolVersion != 0 && greeting.ProtocolVersion != mqtt311:
		return nil, errVersion
	case err != nil || greeting.Validate() == packets.ErrProtocolViolation:
		return nil, errNotMQTT
	}
	return greeting, nil
}

func readGreetingBody(client *bufio.Reader) ([]byte, error) {
	kind, err := client.ReadByte()
	if err != nil {
		return nil, err
	}
	if kind != packets.Connect<<4 {
		return nil, errNotMQTT
	}
	length, err := binary.ReadUvarint(client)
	if err != nil || length > maxGreeting {
		return nil, errNotMQTT
	}
	body := make([]byte, length)
	_, err = io.ReadFull(client, body)
	return body, err
}

// refuse tells a client why it is not let in, as far as a CONNACK can.
func refuse(client io.Writer, code byte) {
	answer := packets.NewControlPacket(packets.Connack).(*packets.ConnackPacket)
	answer.ReturnCode = code
	_ = answer.Write(client) // it is disconnected either way
}
