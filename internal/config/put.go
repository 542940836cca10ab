package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// put sets the value at the end of some keys. In a list a key is a position from 0, and "*" stands for every key.
func put(container any, keys []string, value any) (_ any, err error) {
	if len(keys) == 0 {
		return value, nil
	}
	key, rest := keys[0], keys[1:]
	switch container := container.(type) {
	case nil:
		if key == "*" {
			return nil, errors.New(`the key before "*" is missing`)
		} else if value == nil && !slices.Contains(rest, "*") {
			return nil, nil
		}
		return put(map[string]any{}, keys, value)
	case map[string]any:
		names := []string{key}
		if key == "*" {
			names = slices.Sorted(maps.Keys(container))
		}
		for _, name := range names {
			container[name], err = put(container[name], rest, value)
			if err != nil {
				return nil, err
			} else if container[name] == nil {
				delete(container, name)
			}
		}
		return container, nil
	case []any:
		return putInList(container, key, rest, value)
	}
	return nil, fmt.Errorf("%s cannot be a key of %s", quote(key), quote(fmt.Sprint(container)))
}

func putInList(list []any, key string, rest []string, value any) (_ any, err error) {
	position, notNumber := strconv.Atoi(key)
	if key != "*" && (notNumber != nil || position < 0 || position >= len(list)) {
		return nil, fmt.Errorf(`%s is not a position in a list of %d: count from 0, or write "*"`, quote(key), len(list))
	}
	for i := range list {
		if key != "*" && i != position {
			continue
		}
		list[i], err = put(list[i], rest, value)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(list, func(item any) bool { return item == nil }), nil
}
