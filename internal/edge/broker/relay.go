package broker

import (
	"bufio"
	"encoding/binary"
	"io"
	"net"
	"sync"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// writeTimeout ends the connection of a client that has stopped reading.
	writeTimeout = 30 * time.Second
	relayBuffer  = 8 << 10
)

// relay passes bytes between a client and the core.
type relay struct {
	client, inner net.Conn
	// done is closed when nothing more can reach the client.
	done    chan struct{}
	pumping sync.WaitGroup
}

func startRelay(client net.Conn, incoming *bufio.Reader, inner net.Conn, subscribing func(body []byte)) *relay {
	r := &relay{client: client, inner: inner, done: make(chan struct{})}
	r.pumping.Go(func() {
		outgoing := bufio.NewWriter(impatient{inner})
		// Whatever ends it, the client has gone.
		_ = forward(outgoing, incoming, subscribing)
		_ = outgoing.Flush()
		// Half a close lets the core read to the end, where a DISCONNECT may discard the will.
		_ = inner.(*net.TCPConn).CloseWrite()
	})
	r.pumping.Go(func() {
		_, _ = io.CopyBuffer(impatient{client}, struct{ io.Reader }{inner}, make([]byte, relayBuffer))
		close(r.done)
	})
	return r
}

func (r *relay) close() {
	_ = r.inner.Close()
	_ = r.client.Close()
	r.pumping.Wait()
}

// forward passes a client's packets on, all but its retained commands, and shows each SUBSCRIBE first.
func forward(to *bufio.Writer, from *bufio.Reader, subscribing func(body []byte)) error {
	for {
		if from.Buffered() == 0 {
			if err := to.Flush(); err != nil {
				return err
			}
		}
		header, err := from.ReadByte()
		if err != nil {
			return err
		}
		length, err := binary.ReadUvarint(from)
		if err != nil {
			return err
		}
		body := &io.LimitedReader{R: from, N: int64(length)}
		var start []byte
		switch kind := header >> 4; {
		case kind == packets.Publish && header&retainFlag != 0:
			header, start, err = disarm(header, body)
		case kind == packets.Subscribe && length <= maxPacket:
			start, err = io.ReadAll(body)
			subscribing(start)
		}
		if err != nil {
			return err
		}
		_, _ = to.Write(append(binary.AppendUvarint([]byte{header}, uint64(len(start))+uint64(body.N)), start...))
		if _, err := io.CopyN(to, body, body.N); err != nil {
			return err
		}
	}
}

// impatient gives each write a deadline.
type impatient struct{ conn net.Conn }

func (i impatient) Write(data []byte) (int, error) {
	_ = i.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	return i.conn.Write(data)
}
