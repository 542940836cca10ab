package config

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
)

// maxReaders is how many agents are read at once. Each may need hundreds of megabytes for its price list.
const maxReaders = 4

// readAgents reads an agora's folder of agents. Reading an agent does not change its agora, so several are read
// side by side, each with its own list of problems. Those are joined in the order of the files.
func (w *Workspace) readAgents(a *Agora, parent listing) []agentFile {
	dir, _ := parent.find(agentsDir)
	if dir == "" {
		return nil
	}
	fsys, release := holdOpen(a.Folder)
	defer release()
	folder := list(fsys, dir, parent.path(dir), &a.Problems)
	files := agentFileNames(folder)
	agents, problems := make([]agentFile, len(files)), make([]Problems, len(files))
	inParallel(len(files), func(i int) { agents[i], problems[i] = w.readAgentFile(a, folder, files[i]) })
	for i := range agents {
		a.Problems = append(a.Problems, problems[i]...)
		agents[i].problems = &a.Problems
	}
	return agents
}

// inParallel calls read for each number below count. A panic there becomes the caller's, which may recover from it.
func inParallel(count int, read func(i int)) {
	next := make(chan int, count)
	for i := range count {
		next <- i
	}
	close(next)
	panics := make(chan string, maxReaders)
	var reading sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		reading.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
				}
			}()
			for i := range next {
				read(i)
			}
		})
	}
	reading.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

func (w *Workspace) readAgentFile(a *Agora, folder listing, file string) (agentFile, Problems) {
	var problems Problems
	folder.problems = &problems
	// macOS hands out decomposed file names.
	name := norm.NFC.String(stem(file))
	a.checkAgentName(name, folder.path(file), &problems)
	read := w.readAgent(a, name, folder.read(file))
	// A file is kept until all are read, for the checks that compare them. Of a seller's they need only the
	// pricing, and the catalog as it was written is many times as large as what was made of it.
	if read.definition != nil && read.definition.Role == agent.Seller {
		read.object = read.only("pricing")
	}
	return read, problems
}

// agentFileNames returns the agents' files in the order of their ids.
func agentFileNames(folder listing) (files []string) {
	firstWithID, ids := map[string]string{}, map[string]string{}
	for _, name := range folder.names {
		id := agora.ID(stem(name))
		ids[name] = id
		switch first, taken := firstWithID[id]; {
		case isJSON(name) && taken:
			folder.problems.add(folder.path(name), "%s has the same id, %q: remove or rename one of them", first, id)
			files = append(files, name)
		case isJSON(name):
			firstWithID[id] = name
			files = append(files, name)
		case isOtherFormat(name):
			folder.problems.add(folder.path(name),
				"this file is ignored: an agent's file must be JSON, with a name that ends in %s", extension)
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(ids[a], ids[b]) })
	return files
}
