package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/dirlock"
	"github.com/agora/agora/internal/keyed"
)

// everyFile is the weight in Files.all that leaves room for nobody else.
const everyFile = 1 << 30

// Files keeps one agora's conversation files equal to the database. They are not
// synced to disk, since the database can always write them again.
type Files struct {
	store   *Store
	agoraID string
	dir     string
	// all is held whole while every file is removed, and each for one file.
	all     *semaphore.Weighted
	each    keyed.Mutex
	written sync.Map // stamp, by agent id
	// servers does among processes what all and each do within this one.
	servers *dirlock.Stripes
}

// stamp tells a file that this process wrote from one that was changed since.
type stamp struct {
	mission, revision, size int64
	modified                time.Time
}

// Files returns the conversation files of an agora.
func (s *Store) Files(agoraName string) *Files {
	return &Files{
		store: s, agoraID: agora.ID(agoraName), dir: filepath.Join(s.Workspace, "conversations", agoraName),
		all: semaphore.NewWeighted(everyFile), servers: s.fileLocks(agora.ID(agoraName)),
	}
}

// Path returns where an agent's file is written.
func (f *Files) Path(name string) string { return filepath.Join(f.dir, name+".JSON") }

// Names returns the agents that have a file.
func (f *Files) Names() (names []string) {
	files, _ := os.ReadDir(f.dir) // no folder, no files
	for _, file := range files {
		if extension := filepath.Ext(file.Name()); strings.EqualFold(extension, ".json") {
			names = append(names, strings.TrimSuffix(file.Name(), extension))
		}
	}
	return names
}

// nameOf finds the file of an agent whose name could not be read from the database.
func (f *Files) nameOf(agent string) (name string, found bool) {
	for _, name := range f.Names() {
		if agora.ID(name) == agent {
			return name, true
		}
	}
	return "", false
}

// existing returns the path of an agent's file, if there is one.
func (f *Files) existing(name string) (string, bool) {
	for _, path := range []string{f.Path(name), filepath.Join(f.dir, name+".json")} {
		if _, err := os.Lstat(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// CheckAbsent refuses to begin a conversation whose file exists already.
func (f *Files) CheckAbsent(name string) error {
	if path, ok := f.existing(name); ok && !f.begunMeanwhile(name) {
		return agora.Errorf(agora.CodeForeignFile,
			"the database has no record of %s, so the file is neither trusted nor overwritten: "+
				"continue it with `agora-server import conversation %[1]s`, or move it away", path)
	}
	return nil
}

func (f *Files) lock(ctx context.Context, agent string) (unlock func(), err error) {
	if err := f.all.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	release, err := f.each.Lock(ctx, agent)
	if err != nil {
		f.all.Release(1)
		return nil, err
	}
	return func() { release(); f.all.Release(1) }, nil
}

// Update brings an agent's file up to date. It removes that of a conversation that another server has cleared.
func (f *Files) Update(ctx context.Context, agent string) error {
	unlock, err := f.lock(ctx, agent)
	if err != nil {
		return err
	}
	defer unlock()
	unlockServers, alone := f.servers.Lock(ctx, agent)
	defer unlockServers()
	var next *draft
	var cleared string
	err = f.store.Read(ctx, func(tx *Tx) error {
		books := tx.books(f.agoraID)
		if c := books.Conversations.Get(agent); c != nil && !f.isCurrent(c) {
			next = f.draft(books, c, alone)
		} else if name, known := books.Changes.FormerName(agent); known && c == nil && books.Damages.Of(agent) == nil {
			cleared = name
		}
		return nil
	})
	if err == nil && (next != nil || cleared != "") {
		err = f.store.testbed.beforeWrite(ctx)
	}
	switch {
	case err != nil:
		next.discard()
		return err
	case cleared != "":
		return f.removeCleared(cleared)
	case next == nil:
		return nil
	}
	if err := next.install(); err != nil {
		return fmt.Errorf("writing the conversation file of %s: %w", next.conversation.Agent, err)
	}
	return nil
}

// untouched returns the stamp of a file that is still as this process wrote it.
func (f *Files) untouched(name string) (stamp, bool) {
	value, _ := f.written.Load(agora.ID(name))
	last, known := value.(stamp)
	if !known {
		return last, false
	}
	info, err := os.Stat(f.Path(name))
	return last, err == nil && info.Size() == last.size && info.ModTime().Equal(last.modified)
}

func (f *Files) isCurrent(c *engine.Conversation) bool {
	last, ok := f.untouched(c.Agent)
	return ok && last.mission == c.Mission && last.revision == c.Revision
}

// makeWay sets a file aside unless it is just another revision of the conversation.
// A later one is from another server in this folder, and will be written again.
func (f *Files) makeWay(c *engine.Conversation) error {
	mission, revision := versionOfFile(f.Path(c.Agent))
	switch shared := f.store.Shared(); {
	case mission == c.Mission && (revision < c.Revision || shared && revision > c.Revision):
		return nil
	case c.Period > 1 && mission > 0 && (mission < c.Mission || shared):
		return nil // that of another period, which the database keeps
	case shared && mission > 0 && mission != c.Mission:
		return setAside(f.Path(c.Agent), "cleared")
	}
	return setAside(f.Path(c.Agent), "damaged")
}

// temporary gives all servers one name while they take turns, so that crashes cannot pile files up.
func (f *Files) temporary(path string, alone bool) string {
	if f.store.Shared() && !alone {
		return atomicfile.DraftOf(path) + f.store.ID
	}
	return atomicfile.DraftOf(path)
}
