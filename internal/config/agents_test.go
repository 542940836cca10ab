package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachOfManyAgentsKeepsItsPlaceAndItsProblems(t *testing.T) {
	const agents = 200
	good, bad := files{}, files{}
	var names []string
	for n := range agents {
		name := fmt.Sprintf("S%03d", n)
		file := "m/agents/" + name + ".JSON"
		names = append(names, name)
		good[file] = fmt.Sprintf(`{"catalog": [{"item": %q, "price": 2}]}`, name)
		bad[file] = good[file]
		if n%7 == 0 {
			bad[file] = `{"catalog": [
				{"item": "tea", "price": 2},
				{"item": "rum", "price": -2}]} //! negative`
		}
	}
	var got []string
	for _, who := range sound(t, good).Agents {
		expectEqual(t, who.Shop.Catalog[0].Item.Item, who.Name)
		got = append(got, who.Name)
	}
	expectEqual(t, got, names)
	expectMarked(t, bad)
}

// A reload over REST must fail its request, and not end the server.
func TestAPanicWhileAnAgentIsReadReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "the program's own bug") {
			t.Errorf("the caller has recovered %s", cause)
		}
	}()
	_, _ = LoadWithRemote(t.TempDir(), "", func(string, string) bool { panic("the program's own bug") })
}
