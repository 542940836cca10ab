package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

var errUnreadable = errors.New("it is not the JSON that was stored")

// Bodies decodes the one JSON column of every row of a query.
func Bodies[T any](tx *Tx, query string, args ...any) (values []T) {
	var value T
	tx.Each([]any{jsonColumn{&value}}, func() {
		values = append(values, value)
		value = *new(T)
	}, query, args...)
	return values
}

// JSON returns a target for a column of JSON.
func JSON(into any) sql.Scanner { return jsonColumn{into} }

// jsonColumn scans JSON and keeps its numbers exact.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(column any) error {
	data, _ := column.([]byte)
	if text, ok := column.(string); ok {
		data = []byte(text)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(c.into); err != nil {
		return fmt.Errorf("%w: %v", errUnreadable, err.Error())
	}
	return nil
}

// Encode returns a value as JSON.
func (tx *Tx) Encode(value any) string {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	e.buffer.Reset()
	tx.fail(e.Encode(value))
	return string(bytes.TrimSuffix(e.buffer.Bytes(), []byte("\n")))
}

// encoder writes to its own buffer, which cannot fail, so it stays usable after an error.
type encoder struct {
	*json.Encoder
	buffer bytes.Buffer
}

var encoders = sync.Pool{New: func() any {
	e := new(encoder)
	e.Encoder = json.NewEncoder(&e.buffer)
	return e
}}
