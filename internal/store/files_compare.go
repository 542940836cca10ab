package store

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/agora/agora/engine"
)

// FoundFile is how a file compares with its conversation.
type FoundFile struct {
	// Equal says that it is byte for byte what Render writes.
	Equal bool
	// Mission and Revision are what a file that differs says of itself, or zeros.
	Mission, Revision int64
	// Err says why it cannot be read.
	Err error
}

// Compare opens a file once, since a server may replace it at any time. It reads all entries even if
// the file differs or cannot be read, so that a damaged one always fails the transaction.
func (t Entries) Compare(path string, c *engine.Conversation) (found FoundFile) {
	file, err := os.Open(path)
	if err != nil {
		_ = t.Render(io.Discard, c)
		return FoundFile{Err: err}
	}
	defer file.Close()
	comparison := &comparison{file: file}
	_ = t.Render(comparison, c) // a comparison takes every write
	found.Equal, found.Err = comparison.finish()
	if !found.Equal {
		found.Mission, found.Revision = VersionOf(io.NewSectionReader(file, 0, math.MaxInt64))
	}
	return found
}

// comparison checks what is written to it against a file.
type comparison struct {
	file    io.Reader
	found   []byte
	differs bool
	err     error
}

func (c *comparison) Write(expected []byte) (int, error) {
	if !c.differs {
		c.differs = !bytes.Equal(c.next(len(expected)), expected)
	}
	return len(expected), nil
}

func (c *comparison) finish() (equal bool, err error) {
	equal = !c.differs && len(c.next(1)) == 0
	return equal && c.err == nil, c.err
}

// next returns the file's next bytes, which are fewer at its end.
func (c *comparison) next(count int) []byte {
	if cap(c.found) < count {
		c.found = make([]byte, count)
	}
	read, err := io.ReadFull(c.file, c.found[:count])
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		c.err = err
	}
	return c.found[:read]
}

func versionOfFile(path string) (mission, revision int64) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0
	}
	defer file.Close()
	return VersionOf(file)
}

// VersionOf returns what a conversation file says of its version, or zeros if it is not whole JSON.
func VersionOf(file io.Reader) (mission, revision int64) {
	var found struct {
		Mission      int64   `json:"mission"`
		Revision     int64   `json:"revision"`
		Conversation skipped `json:"conversation"`
	}
	if jsonv2.UnmarshalRead(file, &found, fileLayout) != nil {
		return 0, 0
	}
	return found.Mission, found.Revision
}

// skipped is a JSON value that is checked token by token, and so is never in memory whole.
type skipped struct{}

// UnmarshalJSONFrom implements [jsonv2.UnmarshalerFrom].
func (*skipped) UnmarshalJSONFrom(decoder *jsontext.Decoder) error { return decoder.SkipValue() }

// sameContent reports whether two files can be read and are equal.
func sameContent(first, second string) bool {
	other, err := os.Open(second)
	if err != nil {
		return false
	}
	defer other.Close()
	comparison := &comparison{file: other}
	err = copyFrom(first, comparison)
	equal, _ := comparison.finish()
	return equal && err == nil
}
