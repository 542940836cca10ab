package httpapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/jsonfile"
)

var (
	// privilegedKeys make the server fetch, read or run something.
	privilegedKeys = []string{"url", "file", "tools", "pricing"}
	// dataKeys, at the top of a body, hold free-form values whose own keys mean nothing.
	dataKeys = []string{"state", "variables", "value", "values"}
)

// guardPrivilegedKeys holds on an open server too, which any program on the machine can reach.
func guardPrivilegedKeys(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// An agent's message configures nothing, and the market ignores the keys that it does not know.
		// A price list has no keys at all.
		if _, acts := actingAs(r); acts || isUpload(r) {
			next.ServeHTTP(w, r)
			return
		}
		if refusal := checkKeys(callerOf(r.Context()).Identity, contentOf(r)); refusal != nil {
			refusal.write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func checkKeys(who access.Identity, content []byte) *problem {
	if access.Can(who, access.RunCode, access.Subject{}) || len(content) == 0 {
		return nil
	}
	if key := privilegedKeyIn(outline(content), dataKeys); key != "" {
		return needsAdmin(who, fmt.Sprintf("a body with the key %q", key))
	}
	return nil
}

// privilegedKeyIn ignores letter case, as encoding/json does.
func privilegedKeyIn(node *jsonfile.Node, except []string) string {
	children := slices.Clone(node.Items)
	for _, member := range node.Members {
		name := member.Key.Text
		if slices.ContainsFunc(privilegedKeys, func(key string) bool { return strings.EqualFold(key, name) }) {
			return name
		}
		if !slices.Contains(except, name) {
			children = append(children, member.Value)
		}
	}
	for _, child := range children {
		if key := privilegedKeyIn(child, nil); key != "" {
			return key
		}
	}
	return ""
}

// outline sees whatever a route could read: an agent file, or else plain JSON,
// which may be nested more deeply.
func outline(content []byte) *jsonfile.Node {
	if root, err := jsonfile.Parse(content); err == nil {
		return root
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte("\uFEFF"))))
	decoder.UseNumber()
	root, _ := outlinePlain(decoder, maxDepth)
	return root
}

// outlinePlain returns what comes before the first error, and whether that is the whole value.
func outlinePlain(decoder *json.Decoder, levels int) (node *jsonfile.Node, whole bool) {
	token, err := decoder.Token()
	node = new(jsonfile.Node)
	if _, opens := token.(json.Delim); !opens {
		node.Text, _ = token.(string)
		return node, err == nil
	}
	for whole = levels > 0; whole && decoder.More(); {
		var first, second *jsonfile.Node
		if first, whole = outlinePlain(decoder, levels-1); token == json.Delim('[') {
			node.Items = append(node.Items, first)
		} else if whole {
			second, whole = outlinePlain(decoder, levels-1)
			node.Members = append(node.Members, jsonfile.Member{Key: first, Value: second})
		}
	}
	_, err = decoder.Token()
	return node, whole && err == nil
}
