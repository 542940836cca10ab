package kernel

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

const (
	// maxChunk is above what a runner writes at once.
	maxChunk   = 4096
	maxMessage = 2 << 20
	// The bits of the digit that begins a chunk.
	firstChunk, lastChunk = 1, 2
)

// message is what a runner says. One of Done, Display and Call is set.
type message struct {
	Done      *struct{ Value, Error, Data string }
	Display   *Display
	Call      string
	ID        int64
	Arguments json.RawMessage
	// tooLarge stands for a message that was dropped.
	tooLarge bool
}

// stream parts a runner's messages from the output around them. A message comes
// in chunks, each of them the mark, a digit, a piece of JSON and a newline.
type stream struct {
	mark    []byte
	output  io.Writer
	receive func(message)

	partial  []byte
	overflow bool
}

func (s *stream) read(from io.Reader) {
	scanner := bufio.NewScanner(from)
	scanner.Buffer(make([]byte, 64<<10), 64<<10)
	scanner.Split(s.split)
	for scanner.Scan() {
		chunk, marked := bytes.CutPrefix(scanner.Bytes(), s.mark)
		if marked && len(chunk) > 1 && chunk[len(chunk)-1] == '\n' {
			s.add(chunk[0]-'0', chunk[1:len(chunk)-1])
		} else {
			_, _ = s.output.Write(scanner.Bytes())
		}
	}
}

func (s *stream) split(data []byte, atEOF bool) (size int, token []byte, err error) {
	switch start := bytes.Index(data, s.mark); {
	case start > 0:
		size = start
	case start == 0:
		size = bytes.IndexByte(data, '\n') + 1
		if size == 0 && (atEOF || len(data) > maxChunk) {
			size = len(s.mark)
		}
	case atEOF:
		size = len(data)
	default:
		// Hold back what may be the beginning of a mark.
		for size = max(len(data)-len(s.mark)+1, 0); !bytes.HasPrefix(s.mark, data[size:]); {
			size++
		}
	}
	if size == 0 {
		return 0, nil, nil
	}
	return size, data[:size], nil
}

func (s *stream) add(flags byte, piece []byte) {
	if flags&firstChunk != 0 {
		s.partial, s.overflow = nil, false
	}
	s.overflow = s.overflow || len(s.partial)+len(piece) > maxMessage
	if !s.overflow {
		s.partial = append(s.partial, piece...)
	}
	if flags&lastChunk == 0 {
		return
	}
	m := message{tooLarge: s.overflow}
	if s.overflow || json.Unmarshal(s.partial, &m) == nil {
		s.receive(m)
	}
	s.partial = nil
}
