package config

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
)

var gzipMagic = []byte{0x1f, 0x8b}

// packContent writes a price list as the "content" of a catalog. It is compressed, since a server reads all stored
// agents when it starts.
func packContent(data []byte) string {
	var packed bytes.Buffer
	// The level is valid, and a buffer takes every write.
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// unpackContent also takes a list that is not compressed.
func unpackContent(text string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || !bytes.HasPrefix(data, gzipMagic) {
		return data, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	data, err = io.ReadAll(io.LimitReader(reader, MaxUploadBytes+1))
	if len(data) > MaxUploadBytes {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", MaxUploadBytes>>20)
	}
	return data, err
}

// readContent returns nil if a price list within a seller's file cannot be decoded.
func readContent(v value) []byte {
	text, ok := v.text()
	if !ok {
		return nil
	}
	data, err := unpackContent(text)
	if err != nil {
		v.fail("it must be a price list in base64: %v", err)
		return nil
	}
	return data
}
