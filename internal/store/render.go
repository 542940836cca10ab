package store

import (
	"bufio"
	"bytes"
	"io"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agora/agora/engine"
)

const (
	// entryIndent begins each line of an entry, which is two levels deep in its file.
	entryIndent = "    "
	// fileBuffer is how much of a file is written or compared at a time.
	fileBuffer = 32 << 10
)

// The layouts change nothing but white space. jsontext does that several times as fast as encoding/json.
var (
	fileLayout = jsonv2.JoinOptions(
		jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	)
	entryLayout = jsonv2.JoinOptions(fileLayout, jsontext.WithIndentPrefix(entryIndent))
)

var fileWriters = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, fileBuffer) }}

// Render writes a conversation's file, and holds one entry at a time. It returns the writer's error.
// If the transaction has failed afterwards, what was written is incomplete.
func (t Entries) Render(w io.Writer, c *engine.Conversation) error {
	defer t.blame(c, t.err)
	summary := t.layOut(nil, []byte(t.Encode(c.Summary())), fileLayout)
	// The buffer keeps its first error, and Flush returns it.
	file := fileWriters.Get().(*bufio.Writer)
	defer fileWriters.Put(file)
	file.Reset(w)
	_, _ = file.Write(bytes.TrimSuffix(summary, []byte("\n}")))
	_, _ = file.WriteString(",\n  \"conversation\": [")
	separator, end := "\n"+entryIndent, "]\n}\n"
	var entry []byte
	t.each(c.Mission, func(body []byte) bool {
		entry = t.layOut(append(entry[:0], separator...), body, entryLayout)
		separator, end = ",\n"+entryIndent, "\n  ]\n}\n"
		_, err := file.Write(entry)
		return err == nil
	})
	_, _ = file.WriteString(end)
	return file.Flush()
}

func (t Entries) layOut(to, value []byte, layout jsontext.Options) []byte {
	to, err := jsontext.AppendFormat(to, value, layout)
	if err != nil {
		t.fail(errUnreadable)
	}
	return to
}
