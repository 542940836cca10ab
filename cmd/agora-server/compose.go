package main

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/compose"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/wording"
)

const composeFileName = "docker-compose.yml"

// The flags have no variables, since AGORA_AGENT and its like mean other things.
type composeCommand struct {
	Agora string `arg:"" help:"The agora."`

	Agent   []string `env:"-" placeholder:"NAME" help:"Give only this agent a container, and let the server host the others. Repeatable."`
	Source  string   `env:"-" placeholder:"DIR|URL" help:"Where Docker finds Agora's source to build the images: a clone or a git URL (default: the project's repository)."`
	Project string   `env:"-" placeholder:"NAME" help:"The Compose project, which names the containers and volumes (default: agora- and the agora's id)."`
	Force   bool     `env:"-" help:"Replace a docker-compose.yml that has other content."`
}

func (c *composeCommand) Run(in *invocation) error {
	market, err := c.market(in)
	if err != nil {
		return err
	}
	file, err := market.File()
	if err != nil {
		return usageError{err}
	}
	there, err := os.ReadFile(filepath.Join(in.dir, composeFileName))
	if err == nil && !c.Force && !bytes.Equal(there, file) {
		return usagef("%s exists with other content. Add --force to replace it", composeFileName)
	}
	files, err := missingMounts(in.dir)
	if err != nil {
		return err
	}
	files[composeFileName] = file
	err = files.WriteTo(in.dir)
	if err != nil {
		return err
	}
	in.note("Wrote %s, with %s. Start it with: docker compose up --build",
		filepath.Join(in.dir, composeFileName), wording.Count(len(market.Joined), "agent container"))
	return nil
}

// missingMounts leaves out the files that the workspace has, since users edit them.
func missingMounts(dir string) (config.Files, error) {
	files, err := compose.Mounted()
	for name := range files {
		_, absent := os.Lstat(filepath.Join(dir, name))
		if absent == nil {
			delete(files, name)
		}
	}
	return files, err
}

func (c *composeCommand) market(in *invocation) (m compose.Market, err error) {
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return m, usageError{err}
	}
	if workspace.Embedded {
		return m, usagef("there is no configurations folder here for the containers to read. `%s init` writes one",
			program)
	}
	a, err := findAgora(workspace, c.Agora)
	if err != nil {
		return m, err
	}
	_, err = os.Readlink(filepath.Join(in.dir, "configurations", a.Name))
	if err == nil {
		return m, usagef("configurations/%s is a link, which containers cannot follow: put a copy of the folder there",
			a.Name)
	}
	m = compose.Market{Agora: a.Name, Project: cmp.Or(c.Project, compose.ProjectName(a.Name))}
	m.Source, err = c.source(in.dir)
	if err != nil {
		return m, err
	}
	problems := workspace.Problems()
	if len(problems) > 0 {
		in.warn("the init service checks the whole workspace, and will stop at these errors:\n%v", problems)
	}
	err = c.place(in, workspace, a, &m)
	return m, err
}

// place decides which agents get a container, and tells the user why any others stay on the server.
func (c *composeCommand) place(in *invocation, workspace *config.Workspace, a *config.Agora, m *compose.Market) error {
	var named []*agent.Definition
	for _, name := range c.Agent {
		_, who, err := findAgent(workspace, a.Name, name)
		if err != nil {
			return err
		}
		if who.Role == agent.Buyer && len(who.Mandate.Goals) == 0 {
			return usagef(`--agent: a buyer in a container needs "goals" in its file, and %s has none`, who.Name)
		}
		named = append(named, who)
	}
	setting := compose.Setting{Rules: a.Rules, HasAuctions: len(a.Auctions) > 0, Agents: a.Agents}
	hosted := map[string][]string{}
	for _, who := range a.Agents {
		reason := setting.WhyHosted(who)
		switch {
		case slices.Contains(named, who), len(named) == 0 && !who.Remote && reason == "":
			m.Joined = append(m.Joined, who)
		case who.Remote:
			m.Remote = append(m.Remote, who)
		case len(named) == 0:
			hosted[reason] = append(hosted[reason], who.Name)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(hosted)) {
		names := hosted[reason]
		who := names[0]
		if len(names) > 1 {
			who += " and " + wording.Count(len(names)-1, "other agent")
		}
		in.note("The server will host %s, because %s.", who, reason)
	}
	if len(hosted) > 0 {
		in.note("Hosted buyers wait until you run them, in the dashboard or with POST /v1/agoras/%s/run.",
			agora.ID(a.Name))
	}
	return nil
}

// source returns a folder as the compose file must name it: from the workspace, not from the current folder.
func (c *composeCommand) source(workspace string) (string, error) {
	if c.Source == "" {
		return repositoryURL(), nil
	}
	if gitURL.MatchString(c.Source) {
		return c.Source, nil
	}
	// Docker builds from a local clone only by its path.
	folder := strings.TrimPrefix(c.Source, "file://")
	_, err := os.Stat(filepath.Join(folder, "Dockerfile"))
	if err != nil {
		return "", usagef("--source: %s is neither a git URL nor a folder with Agora's Dockerfile", c.Source)
	}
	clone, errClone := filepath.Abs(folder)
	workspace, errWorkspace := filepath.Abs(workspace)
	if clone == workspace {
		clone = "."
	}
	return clone, errors.Join(errClone, errWorkspace)
}

var gitURL = regexp.MustCompile(`^((https?|git|ssh)://|git@)`)

// repositoryURL names this program's own release, if it is one.
func repositoryURL() string {
	info, _ := debug.ReadBuildInfo()
	url := "https://" + info.Main.Path + ".git"
	if regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(version()) {
		url += "#" + version()
	}
	return url
}
