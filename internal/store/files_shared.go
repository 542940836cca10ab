package store

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/dirlock"
)

// serverPatience is how long a server waits for another in its folder. Going on without
// the lock is safe: at worst a file of the other's is set aside as if it were unknown.
const serverPatience = 2 * time.Second

// fileLocks returns the locks of the servers that share an agora's folder, or nil on SQLite.
//
// A server holds an agent's lock from reading the database until it has written the file, and from
// removing the file until the conversation is deleted. So none writes the file of a conversation
// that another has cleared, or finds a file that is newer than what it has read.
func (s *Store) fileLocks(agoraID string) *dirlock.Stripes {
	if !s.Shared() {
		return nil
	}
	return dirlock.NewStripes(filepath.Join(DataDir(s.Workspace), "locks", agoraID), serverPatience)
}

// begunMeanwhile reports whether another server has begun an agent's conversation, and so
// written its file, since the caller took its snapshot. The wait is bounded because the
// caller holds a connection, and all others may be held in the same way.
func (f *Files) begunMeanwhile(name string) (begun bool) {
	if !f.store.Shared() {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), serverPatience)
	defer cancel()
	err := f.store.Read(ctx, func(tx *Tx) error {
		_, begun = tx.books(f.agoraID).Changes.FormerName(agora.ID(name))
		return nil
	})
	return begun && err == nil
}
