package jsonfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	firstPosition = Position{1, 1}
	lineEndings   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

const byteOrderMark = "\ufeff"

// decode returns a document as UTF-8 with no BOM and with \n ending its lines.
func decode(data []byte) (string, error) {
	if isUTF32(data) {
		return "", errorAt(firstPosition, "the file is in UTF-32: save it as UTF-8")
	}
	decoded, read, err := transform.Bytes(decoderOf(data), data)
	text := strings.TrimLeft(string(decoded), byteOrderMark)
	if strings.Contains(text, "\r") {
		text = lineEndings.Replace(text)
	}
	if err != nil {
		s := scanner{rest: text, at: firstPosition}
		s.advance(len(text))
		return "", errorAt(s.at,
			"the byte 0x%02X is not UTF-8, so the file may be in Windows-1252 or a similar encoding: save it as UTF-8",
			data[read])
	}
	return text, nil
}

func isUTF32(data []byte) bool {
	zeros := []byte{0, 0}
	return len(data) >= 4 && bytes.Equal(data[:2], zeros) != bytes.Equal(data[2:4], zeros)
}

// decoderOf needs no BOM to tell UTF-16, because JSON starts with an ASCII character.
func decoderOf(data []byte) transform.Transformer {
	switch {
	case len(data) < 2:
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return encoding.UTF8Validator
}
