package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/atomicfile"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/accounting"
	"github.com/agora/agora/internal/market/ledger"
	"github.com/agora/agora/internal/market/process"
	"github.com/agora/agora/internal/store"
)

type exportCommand struct {
	Receipts exportReceiptsCommand `cmd:"" help:"Export receipts and refunds as CSV or XLSX."`
}

type exportReceiptsCommand struct {
	Agora  string `arg:"" optional:"" help:"The agora (default: the only one, or else heraklion)."`
	Buyer  string `placeholder:"NAME" help:"Export only this buyer's receipts."`
	Seller string `placeholder:"NAME" help:"Export only this seller's receipts."`
	Owner  string `placeholder:"NAME" help:"Export only the purchases that were made for this owner."`
	From   string `placeholder:"DATE" help:"Start at this month (2024-05), day or time, in the agora's time zone."`
	To     string `placeholder:"DATE" help:"End with this whole month or day, or just before this time."`
	Out    string `placeholder:"FILE" help:"Write to this file: a workbook if it ends in .xlsx, otherwise CSV."`
}

func (c *exportReceiptsCommand) Run(in *invocation) error {
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	a, err := chooseAgora(workspace, c.Agora)
	if err != nil {
		return err
	}
	// The zone decides which day a receipt belongs to, and an invalid file may have lost it.
	if len(a.Problems) > 0 {
		return usageError{a.Problems}
	}
	period, err := accounting.ParsePeriod(c.From, c.To, a.Rules.Zone)
	if err != nil {
		return usagef("--%w", err)
	}
	export := accounting.Export{
		Filter: ledger.Filter{Buyer: c.Buyer, Seller: c.Seller, Owner: c.Owner, Period: period}, Zone: a.Rules.Zone,
	}
	return in.withStore(func(s *store.Store) error {
		export.Read = func(read func(accounting.Books)) error {
			return s.Read(in.ctx, func(tx *store.Tx) error {
				books := tx.Books(agora.ID(a.Name))
				read(accounting.Books{Ledger: ledger.Of(books), Approver: process.In(books).Approver})
				return nil
			})
		}
		err := export.Read(func(books accounting.Books) { c.warnOfUnusedNames(in, a, books) })
		if err != nil {
			return err
		}
		if c.Out == "" {
			return export.WriteCSV(in.out)
		}
		if strings.EqualFold(filepath.Ext(c.Out), ".xlsx") {
			return exportToFile(export.WriteXLSX, c.Out)
		}
		return exportToFile(export.WriteCSV, c.Out)
	})
}

// exportToFile leaves an earlier file as it is, unless the new one is whole.
func exportToFile(write func(io.Writer) error, path string) error {
	// Renaming would put a file in the place of a link, a pipe or a device.
	found, err := os.Lstat(path)
	if err == nil && !found.Mode().IsRegular() {
		target, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
		if err != nil {
			return usagef("--out: %w", err)
		}
		return cmp.Or(write(target), target.Close())
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".export-*")
	if err != nil {
		return usagef("--out: %w", err)
	}
	return atomicfile.ReplaceThrough(draft, path, func(draft *os.File) error { return write(draft) })
}
