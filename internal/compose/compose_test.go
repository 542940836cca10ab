package compose

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/agora/agora/agent"
)

func sellers(names ...string) (all []*agent.Definition) {
	for _, name := range names {
		all = append(all, &agent.Definition{Name: name, Role: agent.Seller, Model: agent.Builtin})
	}
	return all
}

func TestTheRepositorysFileIsFresh(t *testing.T) {
	joined := append(sellers("Joe", "Joker", "Moe", "Olivia"), &agent.Definition{Name: "Xenos", Role: agent.Buyer})
	want, err := Market{Project: "agora", Source: ".", Agora: "heraklion", Joined: joined}.File()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../docker-compose.yml")
	if err != nil || string(got) != string(want) {
		t.Errorf("run `agora-server compose heraklion --source . --project agora --force` (%v)", err)
	}
}

func TestEveryNameGetsAServiceOfItsOwn(t *testing.T) {
	names := []string{"Server", "Müller", "null", "7", "-x", "a_b", "A B", "agent-1", "postgres-data"}
	file, err := Market{
		Project: ProjectName("Marché 2"), Source: `C:\$src`, Agora: "Marché 2", Joined: sellers(names...),
	}.File()
	if err != nil {
		t.Fatal(err)
	}
	var read struct {
		Name     string
		Services map[string]struct {
			Build   struct{ Context string }
			Command []string
		}
	}
	err = yaml.Unmarshal(file, &read)
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	joined := map[string]string{}
	for name, service := range read.Services {
		if slices.Contains(service.Command, "join") {
			joined[name] = strings.Join(service.Command[2:], " ")
		}
	}
	want := map[string]string{
		"agent-1": "marché-2 server", "agent-2": "marché-2 müller", "null": "marché-2 null", "agent-4": "marché-2 7",
		"agent-5": "marché-2 -x", "agent-6": "marché-2 a_b", "a-b": "marché-2 a-b", "agent-8": "marché-2 agent-1",
		"agent-9": "marché-2 postgres-data",
	}
	if !maps.Equal(joined, want) {
		t.Errorf("the agents' services are %v, want %v", joined, want)
	}
	if context := read.Services["init"].Build.Context; read.Name != "agora-marchc3a9-2" || context != `C:\$$src` {
		t.Errorf("the project is %q, built from %q", read.Name, context)
	}
}

func TestRefusals(t *testing.T) {
	var crowd []string
	for i := range MaxContainers + 1 {
		crowd = append(crowd, fmt.Sprint("seller", i))
	}
	for want, market := range map[string]Market{
		"the limit is 100":         {Joined: sellers(crowd...)},
		"Viewer needs another":     {Project: "p", Joined: sellers("Viewer")},
		"Agora Server needs anoth": {Project: "p", Remote: sellers("Agora Server")},
		`"My Shop" is invalid`:     {Project: "My Shop"},
	} {
		_, err := market.File()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
