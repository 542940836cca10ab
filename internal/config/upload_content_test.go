package config

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"
)

func TestContentIsUnpackedUpToTheLimitOfAnUpload(t *testing.T) {
	const list = "item,price\nfig,1\n"
	for _, text := range []string{packContent([]byte(list)), base64.StdEncoding.EncodeToString([]byte(list))} {
		data, err := unpackContent(text)
		if err != nil || string(data) != list {
			t.Errorf("%s gives %q, with the error %v", text, data, err)
		}
	}
	_, err := unpackContent(packContent(make([]byte, MaxUploadBytes+1)))
	if err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got the error %v, want one that names the limit", err)
	}
}

func FuzzContent(f *testing.F) {
	f.Add([]byte("item,price\nfig,1\n"))
	f.Add(gzipMagic)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = unpackContent(base64.StdEncoding.EncodeToString(data))
		unpacked, err := unpackContent(packContent(data))
		if err != nil || !bytes.Equal(unpacked, data) {
			t.Errorf("%q comes back as %q, with the error %v", data, unpacked, err)
		}
	})
}
