package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"
)

const overview = `Agora is a marketplace where AI agents buy and sell. One market is called an agora.

To watch an example, run: ` + program + ` simulate`

// withAliases lets "help serve" stand for "serve --help", and "--version" for "version".
func withAliases(args []string) []string {
	if slices.Equal(args, []string{"--version"}) {
		return []string{"version"}
	}
	if len(args) == 0 || args[0] != "help" {
		return args
	}
	return slices.Concat(args[1:], []string{"--help"})
}

// explainUsage answers a command line that cannot be parsed. An empty one gets the list of commands.
func explainUsage(args []string, err error) {
	command := program
	failure, parsed := errors.AsType[*kong.ParseError](err)
	switch {
	case parsed && len(args) == 0:
		failure.Context.Stdout = os.Stderr
		_ = failure.Context.PrintUsage(false) // there is nowhere else to report it
		return
	case parsed && failure.Context.Selected() != nil:
		command += " " + failure.Context.Selected().Path()
	}
	fmt.Fprintf(os.Stderr, "%s: %v\nRun `%s --help` for its usage.\n", program, err, command)
}

// withExamples formats command lines, which kong leaves unwrapped because they are indented.
func withExamples(lines ...string) string {
	text := "\n\nExamples:\n"
	for _, line := range lines {
		text += "\n  " + program + " " + line
	}
	return text
}

// Help is what --help shows below a command's summary. It implements [kong.HelpProvider], as do those below.
func (*simulateCommand) Help() string {
	return "Every buyer shops until it has finished, in a fresh market. The run is kept in a folder, " +
		"so that you can resume, replay or fork it." +
		withExamples("simulate", "simulate --model ollama:qwen2.5", "simulate --agent 'Xenos=python buyer.py'")
}

func (*experimentCommand) Help() string {
	return "Run the same command again to resume an experiment that was interrupted." +
		withExamples("experiment grid.json", "experiment grid.json --require '$share >= 0.9'")
}

func (*forkCommand) Help() string {
	return "The replay command prints how many rounds a run has." +
		withExamples("fork runs/heraklion-1 --at 2 --set buyers.budget=10 --out runs/poorer")
}

func (*generateCommand) Help() string {
	return "Each buyer gets a private value and each seller a private cost, so the best possible outcome is known." +
		withExamples("generate pit --buyers 10 --sellers 10 --values 1..3 --costs 1..3")
}

func (*importCatalogCommand) Help() string {
	return "Columns with usual names, such as item and price, are found without --column." +
		withExamples("import catalog prices.csv --agora office --seller Acme")
}

func (*suggestProductsCommand) Help() string {
	return `It prints a "products" key for you to check and paste into agora.JSON, and changes no file.`
}

func (*serveCommand) Help() string {
	return "The server needs no token and listens only on this machine, until you create a token or put one in " +
		adminTokenVariable + "."
}

func (*joinCommand) Help() string {
	return `The server must have the agent as "remote".` + withExamples("join heraklion Moe --broker tcp://127.0.0.1:1883")
}

func (*mcpCommand) Help() string {
	return "It speaks MCP on standard input and output. Enter it as a server in your assistant's settings." +
		withExamples("mcp heraklion Xenos")
}

func (*tokenCreateCommand) Help() string {
	return "The token is printed once, and cannot be shown again." +
		withExamples("token create --role admin", "token create --role agent --agora heraklion --agent Nikos")
}

func (*exportReceiptsCommand) Help() string {
	return "The default is CSV on standard output. A server may be running meanwhile." +
		withExamples("export receipts --from 2024-05 --to 2024-05 --out may.xlsx")
}

func (*backupCommand) Help() string {
	return "The backup is a workspace that you can serve as it is. A server may be running meanwhile."
}

func (*composeCommand) Help() string {
	return "Mosquitto, the server and the agents each get a container. Start them with: docker compose up --build" +
		withExamples("compose heraklion --source /path/to/agora")
}
