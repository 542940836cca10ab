package think

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/code/kernel"
	"github.com/agora/agora/internal/code/sandbox"
	"github.com/agora/agora/internal/code/shell"
	"github.com/agora/agora/internal/dirlock"
	"github.com/agora/agora/internal/mind/sequence"
)

// Folders in the workspace's data folder.
const (
	scratchDir = "scratch"
	scriptsDir = "scripts"
)

// scriptsSuffix makes the scratch folder of an agent's scripts from that of its cells.
const scriptsSuffix = ".scripts"

// Workshop runs the code of a workspace's agents. It is safe for concurrent use.
type Workshop struct {
	box  sandbox.Sandbox
	data string
	// scratch holds the agents' folders. claim is nil unless it is locked against other servers.
	scratch string
	claim   *dirlock.Claim
	// Scripts have kernels of their own, since a cell may wait for a seller's pricing.
	cells, scripts *kernel.Pool
	shelf          sequence.Shelf
	unbilled       unbilled
	// commands bounds those that run at once.
	commands *semaphore.Weighted
	// missions holds, by scratch folder, the mission that it was last used for.
	missions sync.Map
	tidying  sync.WaitGroup
}

// Options are those of executor.ToolOptions, which says what they mean.
type Options struct {
	Python, Node    string
	UnsafeNoSandbox bool
	MaxKernels      int
	KernelIdle      time.Duration
	Memory          int64
}

func (o Options) programs() map[string]string { return map[string]string{"py": o.Python, "js": o.Node} }

// Check says if an interpreter that the options name does not exist.
func (o Options) Check() error { return kernel.Builtin().CheckNamed(o.programs()) }

// NewWorkshop starts no process and makes no folder. Scratch folders go into the workspace's data folder.
func NewWorkshop(workspace, data string, o Options) (*Workshop, error) {
	workspace, err := filepath.Abs(workspace)
	if err == nil {
		data, err = filepath.Abs(data)
	}
	if err != nil {
		return nil, err
	}
	// Programs see the path without its links, and that is what is taken out of their output.
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	options := kernel.Options{
		Sandbox: sandbox.Sandbox{
			Unsafe: o.UnsafeNoSandbox, Limits: sandbox.Limits{Memory: o.Memory},
			Private: []string{workspace, filepath.Join(workspace, "configurations"), data},
		},
		Programs: o.programs(), Kernels: cmp.Or(o.MaxKernels, kernel.DefaultKernels), Idle: o.KernelIdle,
	}
	// A file would let one run of a script see another.
	forScripts := options
	forScripts.Sandbox.NoFiles = true
	return &Workshop{
		box: options.Sandbox, data: data, scratch: filepath.Join(data, scratchDir),
		cells: kernel.NewPool(options), scripts: kernel.NewPool(forScripts),
		commands: semaphore.NewWeighted(int64(options.Kernels)),
	}, nil
}

// ClaimScratch gives the workshop scratch folders that no other server in the workspace uses. Otherwise
// one server would clear a folder under another's kernel. It must come before the first Bench.
func (w *Workshop) ClaimScratch() error {
	host, _ := os.Hostname() // without one, any free folder will do
	claim, err := dirlock.ClaimOne(w.scratch, host)
	if err != nil {
		return fmt.Errorf("claiming a scratch folder: %w", err)
	}
	w.claim, w.scratch = claim, claim.Dir
	return nil
}

// Close ends every kernel.
func (w *Workshop) Close() {
	w.cells.Close()
	w.scripts.Close()
	w.tidying.Wait()
	w.claim.Release()
}

// Check says why a language's code cannot be run, or returns nil.
func (w *Workshop) Check(ctx context.Context, language string) error {
	_, err := w.cells.Interpreter(ctx, language)
	return err
}

// Bench is one agent's place in the workshop: its scratch folder and its kernels.
type Bench struct {
	*Workshop
	Folder string

	agora       string
	agoraFolder sequence.Folder
}

// Bench takes names that have been checked.
func (w *Workshop) Bench(agoraName, agentName string) Bench {
	return Bench{
		Workshop: w, Folder: filepath.Join(w.scratch, agora.ID(agoraName), agora.ID(agentName)), agora: agora.ID(agoraName),
	}
}

// Serve clears the bench if it last served another mission. So a clear on another server holds here too.
func (b Bench) Serve(mission int64) {
	if last, used := b.missions.Load(b.Folder); used && last != mission {
		b.Clear()
	}
	b.missions.Store(b.Folder, mission)
}

// Clear ends the agent's kernels and takes its folder away. The slow part is left to the background.
func (b Bench) Clear() {
	b.missions.Delete(b.Folder)
	b.discard(b.cells, b.Folder)
	b.discard(b.scripts, b.Folder+scriptsSuffix)
}

func (w *Workshop) discard(kernels *kernel.Pool, folder string) {
	kernels.Forget(folder)
	if _, err := os.Lstat(folder); err != nil {
		return
	}
	// No agent's id begins with a dot.
	bin, err := os.MkdirTemp(filepath.Dir(folder), ".cleared")
	if err != nil || os.Rename(folder, filepath.Join(bin, "folder")) != nil {
		_ = sandbox.Remove(folder)
	}
	w.tidying.Go(func() { _ = sandbox.Remove(bin) })
}

// ClearAll clears the benches of an agora's agents, also of those that are gone.
func (w *Workshop) ClearAll(agoraName string) {
	folders, _ := os.ReadDir(filepath.Join(w.scratch, agora.ID(agoraName))) // there may be none
	for _, folder := range folders {
		if id := strings.TrimSuffix(folder.Name(), scriptsSuffix); folder.IsDir() && !strings.HasPrefix(id, ".") {
			w.Bench(agoraName, id).Clear()
		}
	}
}

// Forgotten returns the languages whose kernels are no longer those that a conversation names.
func (b Bench) Forgotten(kernels map[string]string) (languages []string) {
	for language, id := range kernels {
		if !b.cells.IsAlive(b.Folder, language, id) {
			languages = append(languages, language)
		}
	}
	slices.Sort(languages)
	return languages
}

// Shell returns the agent's shell, with those interpreters on its path that can be found.
func (b Bench) Shell(ctx context.Context) shell.Shell {
	s := shell.Shell{Sandbox: b.box, Folder: b.Folder}
	for _, backend := range kernel.Builtin() {
		if interpreter, err := b.cells.Interpreter(ctx, backend.Names[0]); err == nil {
			s.Readable = append(s.Readable, interpreter.Readable...)
		}
	}
	return s
}
