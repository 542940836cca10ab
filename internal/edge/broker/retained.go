package broker

import (
	"encoding/binary"
	"io"
	"regexp"
)

const (
	retainFlag = 0x01
	qosFlags   = 0x06
)

var fromTopic = regexp.MustCompile(`^(agora/v1/[^/]*)/from/([^/]*)$`)

// disarm reads the start of a retained PUBLISH and returns what to send for it. A
// command becomes an empty message on its sender's presence topic, which the
// core acknowledges and the server ignores. Only the gate can tell such a command:
// MQTT 3.1.1 clears the flag for a subscriber that is connected.
func disarm(header byte, body *io.LimitedReader) (_ byte, start []byte, err error) {
	var length uint16
	if err := binary.Read(body, binary.BigEndian, &length); err != nil {
		return 0, nil, err
	}
	topic, packetID := make([]byte, length), make([]byte, 2*min(header&qosFlags, 1))
	for _, part := range [][]byte{topic, packetID} {
		if _, err := io.ReadFull(body, part); err != nil {
			return 0, nil, err
		}
	}
	if fromTopic.Match(topic) {
		header, topic = header&^retainFlag, fromTopic.ReplaceAll(topic, []byte("$1/presence/$2"))
		_, err = io.Copy(io.Discard, body)
	}
	return header, append(append(binary.BigEndian.AppendUint16(nil, uint16(len(topic))), topic...), packetID...), err
}
