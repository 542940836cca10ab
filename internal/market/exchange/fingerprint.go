package exchange

import (
	"bufio"
	"cmp"
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/expr"
	"github.com/agora/agora/internal/store"
)

// Reconfigures notes this server's rules, prompt, flow and agents in a shared
// database, and reports whether the last server to start had others.
func (t *Turn) Reconfigures() bool { return t.noteFingerprint(t.books) }

func (m *Market) noteFingerprint(books *store.Books) (differs bool) {
	if !books.Shared() {
		return false
	}
	own := m.Fingerprint()
	return books.Swap("fingerprint/"+agora.ID(m.Config.Name), own) != own
}

// digests tell two configurations, and their agents, apart.
type digests struct {
	whole  string
	agents map[string]int64
}

// Digest is the same on servers that have the same configuration.
func (m *Market) Digest() string { return m.digests().whole }

func digestsOf(a *config.Agora) digests {
	agents := make(map[string]int64, len(a.Agents))
	for _, who := range a.Agents {
		agents[who.Name] = hashOf(who)
	}
	return digests{fmt.Sprintf("%016x", uint64(hashOf(settingsOf(a, agents)))), agents}
}

// fingerprint is derived from every field, exported or not, so that it cannot miss a new one.
func fingerprint(a *config.Agora) int64 {
	return hashOf(settingsOf(a, a.Agents))
}

func settingsOf(a *config.Agora, agents any) []any {
	settings := []any{a.Rules, a.Prompt, a.Flow.ID(), agents}
	for _, webhook := range a.Webhooks {
		settings = append(settings, webhook)
	}
	for _, terms := range a.Auctions {
		settings = append(settings, terms)
	}
	return settings
}

func hashOf(value any) int64 {
	digest := fnv.New64a()
	w := bufio.NewWriter(digest)
	writeValue(w, reflect.ValueOf(value))
	_ = w.Flush() // a hash takes all that it is given
	return int64(digest.Sum64())
}

// writeValue writes what a value holds, in a way that is the same in every process.
func writeValue(w *bufio.Writer, v reflect.Value) {
	if text, special := specialText(v); special {
		_, _ = fmt.Fprintf(w, "%q", text)
		return
	}
	_, _ = w.WriteString("(")
	switch v.Kind() {
	case reflect.Invalid, reflect.Func:
	case reflect.Pointer, reflect.Interface:
		writeValue(w, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if !isLeftOut(v, i) {
				writeValue(w, v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			writeValue(w, v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			writeValue(w, key)
			writeValue(w, v.MapIndex(key))
		}
	// These two write what the default would, several times as fast. A long price list has millions of them.
	case reflect.String:
		_, _ = w.Write(strconv.AppendQuote(appendType(w.AvailableBuffer(), v), v.String()))
	case reflect.Int32, reflect.Int64:
		_, _ = w.Write(strconv.AppendInt(appendType(w.AvailableBuffer(), v), v.Int(), 10))
	default:
		_, _ = fmt.Fprintf(w, "%s %#v", v.Type(), v)
	}
	_, _ = w.WriteString(")")
}

// isLeftOut reports whether a struct's field has no part in a fingerprint. A field that is added with the tag
// `fingerprint:"omitzero"` leaves the fingerprints of those who do not use it as they were.
func isLeftOut(v reflect.Value, field int) bool {
	if v.Type() == reflect.TypeFor[agent.Instruction]() && v.Type().Field(field).Name == "Origin" {
		return true // where an instruction was written depends on the server's folder
	}
	return v.Field(field).IsZero() && v.Type().Field(field).Tag.Get("fingerprint") == "omitzero"
}

func appendType(text []byte, v reflect.Value) []byte {
	return append(append(text, v.Type().String()...), ' ')
}

// specialText is for the types whose fields hold caches or compiled code.
func specialText(v reflect.Value) (text string, special bool) {
	if v.IsValid() && v.Type() == reflect.TypeFor[expr.Program]() {
		return v.FieldByName("source").String(), true
	}
	if !v.IsValid() || !v.CanInterface() || v.Kind() != reflect.Interface && !slices.Contains(specialTypes, v.Type()) {
		return "", false
	}
	switch value := v.Interface().(type) {
	case time.Time:
		return value.UTC().Format(time.RFC3339Nano), true
	case *time.Location, agora.Currency:
		return fmt.Sprint(value), true
	}
	return "", false
}

// specialTypes spare all other values a copy into an interface.
var specialTypes = []reflect.Type{
	reflect.TypeFor[time.Time](), reflect.TypeFor[*time.Location](), reflect.TypeFor[agora.Currency](),
}
