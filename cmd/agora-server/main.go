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
	"runtime/debug"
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
	Dir      string   `help:"The workspace folder." default:"." placeholder:"DIR"`
	Database string   `placeholder:"URL" help:"A postgres:// URL, for a server's data in place of SQLite. Other users of the machine can see a flag, so prefer the variable."`
	Log      logFlags `embed:""`

	Simulate simulateCommand `cmd:"" help:"Run every buyer of an agora to the end, on a fresh market."`
	Serve    serveCommand    `cmd:"" help:"Serve the workspace over REST and MQTT."`
	Join     joinCommand     `cmd:"" help:"Run one configured agent as a process of its own, over MQTT."`
	MCP      mcpCommand      `cmd:"" name:"mcp" help:"Give an assistant one agent's tools, over MCP on standard input and output."`
	Compose  composeCommand  `cmd:"" help:"Write a Docker Compose file that runs an agora, with its agents in containers of their own."`
	Init     initCommand     `cmd:"" help:"Write the example agoras and the JSON Schemas for editors into the workspace."`
	Validate validateCommand `cmd:"" help:"Check every configuration, and report all faults."`
	Import   importCommand   `cmd:"" help:"Take in data from elsewhere."`
	Export   exportCommand   `cmd:"" help:"Write data for use elsewhere."`
	Suggest  suggestCommand  `cmd:"" help:"Propose configuration for a person to confirm."`
	Token    tokenCommand    `cmd:"" help:"Create, list and revoke access tokens, also while a server runs."`
	Audit    auditCommand    `cmd:"" help:"Recompute the books from the ledger, and check every promise."`
	Backup   backupCommand   `cmd:"" help:"Copy the configurations and all data to a new workspace, also while a server runs."`
	Restore  restoreCommand  `cmd:"" help:"Fill an empty database from a backup."`
	Health   healthCommand   `cmd:"" help:"Ask a running server whether it is ready."`
	Version  versionCommand  `cmd:"" help:"Print the version."`

	Lab   labCommands  `embed:""`
	Tools toolCommands `embed:""`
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
	// Most of a step's memory is short-lived, so a larger heap saves a tenth of its time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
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
	parser := kong.Must(&line, kong.Name(program), kong.DefaultEnvars("AGORA"),
		kong.Description("Agora is a marketplace for AI agents. Start with: "+program+" simulate"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\nSee %[1]s --help.\n", program, err)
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
		in.note("There is no configurations folder here, so the embedded examples are used. `%s init` writes them out.", program)
	}
	return workspace, nil
}
