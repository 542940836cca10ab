package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// neverEdited are the parts that a step only replaces whole.
var neverEdited = []string{
	"Mandate.Budget", "Mandate.Goals", "Mandate.Draft", "Computing", "Usage.Cost",
	"Receipts[]", "Offers[]", "Bids[]", "Holds[]", "ToolCalls[]", "Inquiries[]", "Waiting[]", "Requests[].Replies[]",
	"Round.Pending[]", "Round.Awaited[]",
	"Round.Yield", "Mandate.Reading",
}

// visit gives every list, map and pointer to a function before it goes on into them.
func visit(value reflect.Value, path string, container func(reflect.Value, string)) {
	if slices.Contains(neverEdited, path) {
		return
	}
	if strings.Count(path, ".") > 8 {
		panic("a type that contains itself must be in neverEdited: " + path)
	}
	switch value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.Anonymous {
				visit(member, path, container)
			} else if field.IsExported() {
				visit(member, strings.TrimPrefix(path+"."+field.Name, "."), container)
			}
		}
	case reflect.Pointer:
		container(value, path)
		visit(value.Elem(), path, container)
	case reflect.Slice:
		container(value, path)
		visit(value.Index(0), path+"[]", container)
	case reflect.Map:
		container(value, path)
	}
}

func TestACloneSharesNothingThatIsEdited(t *testing.T) {
	original, addresses := new(Conversation), map[string]uintptr{}
	visit(reflect.ValueOf(original).Elem(), "", func(value reflect.Value, path string) {
		switch value.Kind() {
		case reflect.Pointer:
			value.Set(reflect.New(value.Type().Elem()))
		case reflect.Slice:
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		default:
			value.Set(reflect.MakeMap(value.Type()))
		}
		addresses[path] = value.Pointer()
	})
	clone := original.Clone()
	if !reflect.DeepEqual(original, clone) {
		t.Fatalf("the clone is %+v", clone)
	}
	visit(reflect.ValueOf(clone).Elem(), "", func(value reflect.Value, path string) {
		if value.Pointer() == addresses[path] {
			t.Errorf("%s is shared", path)
		}
	})
}
