package kernel

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"strings"
)

//go:embed runners/node/*.js
var nodeModules embed.FS

const nodeLocator = `if (parseInt(process.versions.node) < 18) { console.error('Node.js 18 or later is needed'); process.exit(1) }
console.log(JSON.stringify({path: process.execPath}))`

var javaScript = Backend{
	Names: []string{"js", "javascript", "node"}, Programs: []string{"node", "nodejs"}, Flag: "--node",
	Locate: func(ctx context.Context, program string) (Interpreter, error) {
		found, err := ask(ctx, "", program, "-e", nodeLocator)
		bin := filepath.Dir(found.Path)
		lib := filepath.Join(bin, "..", "lib")
		readable := []string{found.Path}
		if filepath.Base(bin) == "bin" {
			readable = append(readable, bin, lib)
		}
		return Interpreter{
			Args:     []string{found.Path, "--expose-internals", "--no-warnings", "-e", nodeRunner()},
			Env:      []string{"NODE_PATH=" + filepath.Join(lib, "node_modules"), "UV_USE_IO_URING=0"},
			Readable: readable,
		}, err
	},
}

// nodeLoader keeps the runner's names out of the cells' sight. It also holds on
// to the globals that the runner needs, since a cell may declare those names for itself.
const nodeLoader = `(() => {
'use strict';
const { Buffer, Error, JSON, Object, Promise, clearTimeout, process, require, setImmediate, setTimeout } = globalThis;
const sources = {%s}, modules = {};
function load(name) {
  if (!sources[name]) return require(name);
  if (!modules[name]) sources[name](modules[name] = {}, load);
  return modules[name].exports;
}
load('./main.js');
})()`

// nodeRunner makes one script of the runner's modules, which are not on any disk.
func nodeRunner() string {
	var sources strings.Builder
	files, _ := nodeModules.ReadDir("runners/node") // they are embedded
	for _, file := range files {
		source, _ := nodeModules.ReadFile("runners/node/" + file.Name())
		fmt.Fprintf(&sources, "'./%s'(module, require) {\n%s},\n", file.Name(), source)
	}
	return fmt.Sprintf(nodeLoader, &sources)
}
