// Package compose writes the Docker Compose file that runs one agora: Mosquitto, the server, and agents in
// containers of their own.
package compose

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/deploy"
)

// MaxContainers bounds the agents that get a container, since each is a process with its own copy of the workspace.
const MaxContainers = 100

//go:embed compose.yml.tmpl
var source string

var layout = template.Must(template.New("compose").Funcs(template.FuncMap{"quote": quote}).Parse(source))

// Market is what a compose file runs.
type Market struct {
	// Project names the containers and the volumes.
	Project string
	// Source is the build context: a clone's folder or its git URL.
	Source string
	Agora  string
	// Joined are the agents that get a container. The server hosts the others.
	Joined []*agent.Definition
	// Remote are the user's own programs, which only get a password.
	Remote []*agent.Definition
}

// container is one joined agent, as the template sees it.
type container struct {
	ID, Service string
	// Variable begins the names of the variables that replace the agent's model. It is empty if there are none.
	Variable string
	Seller   bool
}

// File returns the compose file.
func (m Market) File() ([]byte, error) {
	if len(m.Joined) > MaxContainers {
		return nil, fmt.Errorf("%d agents would each get a container, and the limit is %d. Choose some with --agent",
			len(m.Joined), MaxContainers)
	}
	if !projectName.MatchString(m.Project) {
		return nil, fmt.Errorf(`the project name %q is invalid: use only a to z, digits, "-" and "_", `+
			`and begin with a letter or a digit`, m.Project)
	}
	var all []string
	for _, who := range slices.Concat(m.Joined, m.Remote) {
		if slices.Contains(brokerUsers, agora.ID(who.Name)) {
			return nil, fmt.Errorf("the broker has a user %q already, so the agent %s needs another name",
				agora.ID(who.Name), who.Name)
		}
		all = append(all, agora.ID(who.Name))
	}
	var file bytes.Buffer
	err := layout.Execute(&file, map[string]any{
		"Project": m.Project, "Source": m.Source, "Agora": agora.ID(m.Agora), "Containers": m.containers(),
		"JoinedIDs": strings.Join(all[:len(m.Joined)], " "), "RemoteIDs": strings.Join(all[len(m.Joined):], " "),
	})
	return file.Bytes(), err
}

var (
	brokerUsers = []string{"agora-server", "viewer"}
	projectName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	// A service's name is also its host name and its volume's name, and gives the names of its variables.
	plainName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	takenName = regexp.MustCompile(
		`^(init|configurations|conversations|localhost|agora|(server|mosquitto|postgres|ollama|agent)(-.*)?)$`)
)

func (m Market) containers() []container {
	containers := make([]container, len(m.Joined))
	for i, who := range m.Joined {
		id := agora.ID(who.Name)
		c := container{ID: id, Service: id, Seller: who.Role == agent.Seller}
		if !plainName.MatchString(id) || takenName.MatchString(id) {
			c.Service = fmt.Sprint("agent-", i+1)
		}
		if !c.Seller || who.Model != agent.Builtin {
			c.Variable = strings.ToUpper(strings.ReplaceAll(c.Service, "-", "_"))
		}
		containers[i] = c
	}
	return containers
}

// ProjectName returns a name that Compose accepts for an agora's project.
func ProjectName(agoraName string) string {
	inHex := func(letter string) string { return fmt.Sprintf("%x", letter) }
	return "agora-" + regexp.MustCompile(`[^a-z0-9_-]`).ReplaceAllStringFunc(agora.ID(agoraName), inHex)
}

// quote makes text a YAML string in which Compose replaces no variable.
func quote(text string) string { return strconv.Quote(strings.ReplaceAll(text, "$", "$$")) }

// Mounted returns the files that the compose file mounts, by their paths beside it.
func Mounted() (map[string][]byte, error) {
	names, err := fs.Glob(deploy.Mosquitto, "*/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		files["deploy/"+name], err = deploy.Mosquitto.ReadFile(name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
