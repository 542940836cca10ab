package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pressly/goose/v3"
)

// original is data of an older format, of which a store is a migrated temporary copy.
type original struct {
	store *Store
	// folder holds the copy.
	folder string
	// filesMayBeBehind is how the files stood when the copy was taken.
	filesMayBeBehind bool
}

// OpenToRead opens data that must exist, also beside a server or on a read-only disk, and changes nothing of it.
// Data of an older format is read through a migrated copy in the system's temporary folder.
func OpenToRead(ctx context.Context, place Place) (*Store, error) {
	source, err := open(ctx, place, opening{readOnly: true})
	if err != nil || source.format == Format() {
		return source, err
	}
	from := &original{store: source, filesMayBeBehind: source.FilesMayBeBehind()}
	s, err := from.migratedCopy(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reading data of format %d: %w", source.format, err), from.close())
	}
	// The conversation files are still those of the original.
	s.Workspace, s.original = place.Workspace, from
	return s, nil
}

func (o *original) migratedCopy(ctx context.Context) (s *Store, err error) {
	o.folder, err = os.MkdirTemp("", "agora-read")
	if err != nil {
		return nil, err
	}
	if err := o.store.copyInItsFormat(ctx, o.folder); err != nil {
		return nil, err
	}
	return open(ctx, Place{Workspace: o.folder}, opening{format: Format(), upgrade: true})
}

func (o *original) close() error {
	if o == nil {
		return nil
	}
	return errors.Join(o.store.Close(), os.RemoveAll(o.folder))
}

// copyInItsFormat copies one snapshot into a new SQLite database in a workspace.
func (s *Store) copyInItsFormat(ctx context.Context, workspace string) (err error) {
	target, err := open(ctx, Place{Workspace: workspace}, opening{format: s.format})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	// An older format may have tables that are gone since.
	var names []string
	err = target.Read(ctx, func(tx *Tx) error {
		var name string
		tx.Each([]any{&name}, func() { names = append(names, name) },
			`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> $1`,
			goose.DefaultTablename)
		return nil
	})
	if err != nil {
		return err
	}
	for _, t := range tables {
		names = slices.DeleteFunc(names, func(name string) bool { return name == t.name && !t.copied })
	}
	return s.copyTables(ctx, target, names)
}

// Backup fills a new workspace with one snapshot of the data and its conversation files. The format stays, so that
// the version which wrote the data can serve the backup. It returns the damaged conversations.
func Backup(ctx context.Context, from Place, workspace string) (damages []*Damage, err error) {
	source, err := open(ctx, from, opening{readOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	if err := source.copyInItsFormat(ctx, workspace); err != nil {
		return nil, err
	}
	backup, err := OpenToRead(ctx, Place{Workspace: workspace})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, backup.Close()) }()
	return backup.WriteAllFiles(ctx, source)
}
