package main

import (
	"errors"

	"github.com/agora/agora/internal/store"
)

// withStore reads data that must exist already, also while a server runs.
func (in *invocation) withStore(use func(*store.Store) error) error {
	if err := in.checkHasData(); err != nil {
		return err
	}
	s, err := store.OpenToRead(in.ctx, in.place())
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

func (in *invocation) checkHasData() error {
	if !in.place().Exists() {
		return usagef("the folder %q has no data: use --dir to name that of a server or a run, or use --database", in.dir)
	}
	return nil
}

func (in *invocation) agentsPutOverREST(agoraID string) (records []store.AgentRecord, err error) {
	if !in.place().Exists() {
		return nil, nil
	}
	s, err := store.OpenAsGuest(in.ctx, in.place())
	if err != nil {
		return nil, err
	}
	err = s.Read(in.ctx, func(tx *store.Tx) error {
		records = tx.AgentRecords(agoraID)
		return nil
	})
	return records, errors.Join(err, s.Close())
}
