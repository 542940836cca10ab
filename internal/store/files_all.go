package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/atomicfile"
)

func (s *Store) folders() (names []string) {
	folders, _ := os.ReadDir(filepath.Join(s.Workspace, "conversations")) // no folder, no files
	for _, folder := range folders {
		if agora.CheckName(folder.Name()) == nil && len(s.Files(folder.Name()).Names()) > 0 {
			names = append(names, folder.Name())
		}
	}
	return names
}

// AgorasWithFiles returns the ids of the agoras that have conversation files.
func (s *Store) AgorasWithFiles() (ids []string) {
	for _, name := range s.folders() {
		ids = append(ids, agora.ID(name))
	}
	return ids
}

// FilesByID is Files for a caller that has no configuration to take the name from.
func (s *Store) FilesByID(id string) *Files {
	folders := s.folders()
	if i := slices.IndexFunc(folders, func(name string) bool { return agora.ID(name) == id }); i >= 0 {
		return s.Files(folders[i])
	}
	return s.Files(id)
}

// WriteAllFiles writes every conversation file of a store that was just copied from
// another. It returns the damaged conversations, whose files it takes from there.
func (s *Store) WriteAllFiles(ctx context.Context, source *Store) (damages []*Damage, err error) {
	err = s.Read(ctx, func(tx *Tx) error {
		for _, id := range tx.AgoraIDs() {
			found, err := s.writeFilesOf(tx.Books(id))
			for _, damage := range found {
				err = errors.Join(err, s.takeFile(source.FilesByID(id), damage.Agent))
			}
			if damages = append(damages, found...); err != nil {
				return err
			}
		}
		return nil
	})
	return damages, err
}

func (s *Store) writeFilesOf(books *Books) (damages []*Damage, err error) {
	damages = books.Damages.All()
	for _, agent := range books.Conversations.Agents() {
		damage := books.Tolerate(func() {
			c := books.Conversations.Get(agent)
			if c == nil {
				return
			}
			next := s.Files(c.Agora).draft(books, c, false)
			if books.Failed() {
				next.discard()
				return
			}
			err = next.install()
		})
		if err != nil {
			return nil, err
		}
		if damage != nil {
			damages = append(damages, damage)
		}
	}
	return damages, nil
}

func (s *Store) takeFile(from *Files, agent string) error {
	name, named := from.nameOf(agent)
	path, found := from.existing(name)
	if !named || !found {
		return nil
	}
	target := s.Files(filepath.Base(from.dir)).Path(name)
	return atomicfile.Replace(target, func(draft *os.File) error { return copyFrom(path, draft) })
}
