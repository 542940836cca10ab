package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"

	"github.com/agora/agora/agent"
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
	in.note("Wrote %s, with a container for %s. Start it with: docker compose up --build",
		filepath.Join(in.dir, composeFileName), wording.Count(len(market.Joined), "agent"))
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
		return m, usagef("there is no configurations folder here for the containers to read. `%s init` writes one", program)
	}
	a, err := findAgora(workspace, c.Agora)
	if err != nil {
		return m, err
	}
	m = compose.Market{Agora: a.Name, Project: cmp.Or(c.Project, compose.ProjectName(a.Name))}
	m.Source, err = c.source(in.dir)
	if err != nil {
		return m, err
	}
	var named []*agent.Definition
	for _, name := range c.Agent {
		_, who, err := findAgent(workspace, a.Name, name)
		if err != nil {
			return m, err
		}
		named = append(named, who)
	}
	// A joined buyer has one mission, and quotes its limit whatever its strategy.
	hosted := a.Rules.Periods != nil || len(a.Auctions) > 0
	if hosted && len(named) == 0 {
		in.note("%s has auctions or periods, so the server hosts its agents. Start them in the dashboard.", a.Name)
	}
	for _, who := range a.Agents {
		switch {
		case slices.Contains(named, who), len(named) == 0 && !hosted && !who.Remote:
			m.Joined = append(m.Joined, who)
		case who.Remote:
			m.Remote = append(m.Remote, who)
		}
	}
	return m, nil
}

// source returns a folder as the compose file must name it: from the workspace, not from the current folder.
func (c *composeCommand) source(workspace string) (string, error) {
	if c.Source == "" {
		return repositoryURL(), nil
	}
	if gitURL.MatchString(c.Source) {
		return c.Source, nil
	}
	_, err := os.Stat(filepath.Join(c.Source, "Dockerfile"))
	if err != nil {
		return "", usagef("--source: %s is no git URL, and no folder with Agora's Dockerfile", c.Source)
	}
	clone, errClone := filepath.Abs(c.Source)
	workspace, errWorkspace := filepath.Abs(workspace)
	if clone == workspace {
		clone = "."
	}
	return clone, errors.Join(errClone, errWorkspace)
}

var gitURL = regexp.MustCompile(`^(\w+://|git@)`)

// repositoryURL names this program's own release, if it is one.
func repositoryURL() string {
	info, _ := debug.ReadBuildInfo()
	url := "https://" + info.Main.Path + ".git"
	if regexp.MustCompile(`^v\d+\.\d+\.\d+$`).MatchString(version()) {
		url += "#" + version()
	}
	return url
}
