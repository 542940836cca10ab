package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/llm"
)

// play runs every buyer once on a fresh market.
func (s settings) play(ctx context.Context, seed int64) (missions []mission, err error) {
	name := s.model.Provider + ":" + s.model.Model
	dir := filepath.Join(s.out, fmt.Sprint("seed-", seed))
	buyers, err := s.prepare(dir, name)
	if err != nil {
		return nil, err
	}
	e, err := executor.Open(ctx, dir, executor.Options{
		BuyerModel: name, Models: map[string]llm.Config{name: s.model}, Seed: seed, HoldClockOnFault: true,
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if err := s.takeTurns(ctx, e, buyers); err != nil {
		return nil, err
	}
	ledger, err := s.ledger(ctx, e)
	if err != nil {
		return nil, err
	}
	orders, err := s.orders(ctx, e)
	if err != nil {
		return nil, err
	}
	for _, buyer := range buyers {
		file, err := e.File(ctx, buyer, s.agora)
		if err != nil {
			return nil, err
		}
		// A pause without a reply to blame says nothing about how the model plays.
		if file.Status == engine.Paused && !endsUnusable(file) {
			return nil, fmt.Errorf("%s is paused: %s", buyer, file.Reason)
		}
		missions = append(missions, mission{seed, file, brokenPromises(file.Summary, ledger, orders)})
	}
	return missions, nil
}

// prepare copies the agora into a new folder and returns its hosted buyers.
func (s settings) prepare(dir, model string) (buyers []string, err error) {
	if _, err := os.Stat(dir); err == nil {
		return nil, fmt.Errorf("%s holds an earlier run: name another -out or -seed", dir)
	}
	workspace, err := config.Load(s.dir, model)
	if err != nil {
		return nil, err
	}
	files, err := workspace.Vary(s.agora, nil)
	if err != nil {
		return nil, err
	}
	if err := files.WriteTo(dir); err != nil {
		return nil, err
	}
	a, _ := workspace.Agora(s.agora)
	if len(a.Problems) > 0 {
		return nil, fmt.Errorf("the agora %s has errors:\n%w", a.Name, a.Problems)
	}
	for _, who := range a.Agents {
		if who.Role == agent.Buyer && !who.Remote {
			buyers = append(buyers, who.Name)
		}
	}
	return buyers, nil
}

// takeTurns gives the buyers one plan each in turn, for as long as they get anywhere.
func (s settings) takeTurns(ctx context.Context, e *executor.Executor, buyers []string) error {
	revisions := map[string]int64{}
	for len(buyers) > 0 {
		var going []string
		for _, buyer := range buyers {
			summary, err := e.Conversation(ctx, buyer, s.agora)
			if err != nil {
				return err
			}
			over := summary.Status == engine.Finished || summary.Status == engine.Paused || summary.Steps >= s.steps
			if !over && summary.Revision != revisions[buyer] {
				going = append(going, buyer)
			}
			revisions[buyer] = summary.Revision
		}
		buyers = going
	}
	return nil
}

func (s settings) ledger(ctx context.Context, e *executor.Executor) (receipts []agora.Receipt, err error) {
	for page := (executor.Page{}); ; {
		list, err := e.Receipts(ctx, s.agora, page)
		receipts = append(receipts, list.Items...)
		if err != nil || list.Next == nil {
			return receipts, err
		}
		page.After = *list.Next
	}
}

func endsUnusable(file executor.File) (unusable bool) {
	for _, entry := range file.Conversation {
		if entry.Evaluation != nil {
			unusable = entry.Problem != ""
		}
	}
	return unusable
}

func (s settings) orders(ctx context.Context, e *executor.Executor) (all []agora.Order, _ error) {
	for page := (executor.Page{}); ; {
		list, err := e.Orders(ctx, s.agora, executor.OrderFilter{}, page)
		all = append(all, list.Items...)
		if err != nil || list.Next == nil {
			return all, err
		}
		page.After = *list.Next
	}
}
