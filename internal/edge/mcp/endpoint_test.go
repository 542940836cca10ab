package mcp

import "testing"

func TestRouteAtTakesEveryAddressThatAUserHas(t *testing.T) {
	const route = "/v1/agoras/portobello/agents/mrs-okafor/mcp"
	for given, want := range map[string]string{
		"http://127.0.0.1:8080":                             "http://127.0.0.1:8080" + route,
		" https://shop.example/market/ ":                    "https://shop.example/market" + route,
		"http://h/v1/agoras/portobello":                     "http://h" + route,
		"http://h/v1/agoras/Portobello/agents/Mrs%20Okafor": "http://h" + route,
		"http://h" + route:                                  "http://h" + route,
		"http://h/v1/agoras/portobello/agents/mrs":          "",
		"127.0.0.1:8080":                                    "",
		"tcp://127.0.0.1:1883":                              "",
	} {
		got, err := RouteAt(given, "Portobello", "Mrs Okafor")
		if got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q and %v, want %q", given, got, err, want)
		}
	}
}
