package config

import (
	"github.com/agora/agora/internal/gtin"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/measure"
)

// These read what tells goods apart. Each gives "" for a blank, as files made from tables have it.

// sku also takes a number, as it was written.
func (v value) sku() string {
	if v.is(jsonfile.Number) {
		return v.node.Text
	}
	return v.optionalLine()
}

func (v value) gtin() string {
	written, ok := v.figure(`a GTIN such as "4006381333931"`)
	if !ok || written == "" {
		return ""
	}
	digits, err := gtin.Parse(written)
	v.check(err)
	return digits
}

func (v value) measure() string {
	written, ok := v.figure(`a mass, volume or length such as "500 g"`)
	if !ok || written == "" {
		return ""
	}
	m, err := measure.Parse(written)
	v.check(err)
	return m.String()
}
