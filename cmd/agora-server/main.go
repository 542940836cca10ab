// Command agora-server runs marketplaces for AI agents: as a simulation on the
// command line, or as a service over REST and MQTT.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/profiling"
	"github.com/agora/agora/internal/store"
)

const program = "agora-server"

// Exit statuses. A mission that fails is still done.
const (
	exitDone       = 0
	exitUnfinished = 1
	exitUsage      = 2
)

type commandLine struct {
	Dir      string   `help:"The workspace: the folder that has configurations/ and the data." default:"." placeholder:"DIR"`
	Database string   `placeholder:"URL" help:"Keep the data in PostgreSQL instead of SQLite. Prefer the variable, because other users can see flags."`
	Log      logFlags `embed:""`

	Simulate   simulateCommand   `cmd:"" group:"Simulating:" help:"Run an agora's buyers and print what happens."`
	Experiment experimentCommand `cmd:"" group:"Simulating:" help:"Compare models or settings over many runs."`
	Replay     replayCommand     `cmd:"" group:"Simulating:" help:"Check that a recorded run repeats, without a model."`
	Fork       forkCommand       `cmd:"" group:"Simulating:" help:"Rerun from a round with a change, and compare."`

	Init     initCommand     `cmd:"" group:"Setting up:" help:"Write the example agoras into the workspace, to edit."`
	Validate validateCommand `cmd:"" group:"Setting up:" help:"Check the configuration files and report every error."`
	Import   importCommand   `cmd:"" group:"Setting up:" help:"Import a price list, a conversation or a data set."`
	Suggest  suggestCommand  `cmd:"" group:"Setting up:" help:"Suggest configuration for you to check."`
	Generate generateCommand `cmd:"" group:"Setting up:" help:"Write an agora of buyers and sellers to study."`

	Serve   serveCommand   `cmd:"" group:"Serving:" help:"Serve the dashboard, REST, MCP and MQTT."`
	Join    joinCommand    `cmd:"" group:"Serving:" help:"Run one agent as a separate process, over MQTT."`
	MCP     mcpCommand     `cmd:"" group:"Serving:" name:"mcp" help:"Let an AI assistant act as one agent, over MCP."`
	Compose composeCommand `cmd:"" group:"Serving:" help:"Write a Docker Compose file that runs an agora."`

	Token   tokenCommand   `cmd:"" group:"Operating:" help:"Create, list and revoke access tokens."`
	Export  exportCommand  `cmd:"" group:"Operating:" help:"Export data for other programs."`
	Audit   auditCommand   `cmd:"" group:"Operating:" help:"Check that all money, stock and receipts add up."`
	Backup  backupCommand  `cmd:"" group:"Operating:" help:"Copy the configuration and all data to a new folder."`
	Restore restoreCommand `cmd:"" group:"Operating:" help:"Restore a backup into an empty database."`
	Health  healthCommand  `cmd:"" group:"Operating:" help:"Check whether a running server is ready."`
	Shell   shellCommand   `cmd:"" group:"Operating:" help:"Open a terminal in an agent's sandbox."`
	Version versionCommand `cmd:"" group:"Operating:" help:"Print the version."`
}

// invocation is what every command runs with.
type invocation struct {
	ctx           context.Context
	dir, database string
	// Results go to out, and progress to err.
	out, err io.Writer
	log      *slog.Logger
}

// usageError is an error in the command line or in a configuration.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	tuneGC()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	stopProfiling := profiling.Start()
	status := run(ctx, os.Args[1:])
	stopProfiling()
	os.Exit(status)
}

func run(ctx context.Context, args []string) int {
	var line commandLine
	parser := kong.Must(&line, kong.Name(program), kong.DefaultEnvars("AGORA"), kong.PostBuild(dropVariables),
		kong.Description(overview), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(withAliases(args))
	if err != nil {
		explainUsage(args, err)
		return exitUsage
	}
	in := &invocation{ctx: ctx, dir: line.Dir, database: line.Database, out: os.Stdout, err: os.Stderr}
	line.Log.attach(in)
	err = command.Run(in)
	if err == nil {
		return exitDone
	}
	if line.Log.LogFormat == "json" {
		in.log.Error(err.Error())
	} else {
		in.note("%s: %v", program, err)
	}
	return exitStatus(err)
}

func exitStatus(err error) int {
	switch agora.CodeOf(err) {
	case agora.CodeInvalid, agora.CodeBadConfig, agora.CodeUnknownAgora, agora.CodeUnknownAgent, agora.CodeUnknownModel:
		return exitUsage
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitUnfinished
}

func (in *invocation) print(format string, args ...any) {
	_, _ = fmt.Fprintf(in.out, format+"\n", args...)
}
func (in *invocation) note(format string, args ...any) {
	_, _ = fmt.Fprintf(in.err, format+"\n", args...)
}

func (in *invocation) printJSON(value any) error {
	encoder := json.NewEncoder(in.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (in *invocation) place() store.Place {
	return store.Place{Workspace: in.dir, Database: in.database}
}

// load reads a workspace, and says so if it is the embedded one.
func (in *invocation) load(dir, buyerModel string) (*config.Workspace, error) {
	return in.loaded(config.Load(dir, buyerModel))
}

func (in *invocation) loaded(workspace *config.Workspace, err error) (*config.Workspace, error) {
	if err != nil {
		return nil, usageError{err}
	}
	if workspace.Embedded {
		in.note("There is no configurations folder here, so the embedded examples are used. `%s init` writes them out.",
			program)
	}
	return workspace, nil
}
