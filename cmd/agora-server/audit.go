package main

import (
	"fmt"

	"github.com/agora/agora/internal/audit"
	"github.com/agora/agora/internal/edge/transcript"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/wording"
)

type auditCommand struct {
	JSON bool `help:"Print the report as JSON."`
}

func (c *auditCommand) Run(in *invocation) error {
	var report audit.Report
	err := in.withStore(func(s *store.Store) (err error) {
		report, err = audit.Run(in.ctx, s)
		return err
	})
	if err != nil {
		return err
	}
	if c.JSON {
		err = in.printJSON(report)
	} else {
		printAudit(in, report)
	}
	if len(report.Violations) > 0 {
		return fmt.Errorf("the audit found %s", wording.Count(len(report.Violations), "error"))
	}
	return err
}

func printAudit(in *invocation, report audit.Report) {
	for _, a := range report.Agoras {
		in.print("%s: %s, %s for %s, %s", a.Agora, wording.Count(a.Conversations, "conversation"),
			wording.Count(a.Receipts, "receipt"), a.Paid, wording.Count(a.Holds, "hold"))
		if o := a.Orders; o != nil {
			in.print("  %s for %s: %s paid out to sellers, %s in escrow, %s refunded",
				wording.Count(o.Count, "order"), o.Paid, o.PaidOut, o.Escrow, o.Refunded)
		}
		if a.FilesBehind > 0 {
			in.print("  Not compared: %s that a running server, or the next one here, has yet to write.",
				wording.Count(a.FilesBehind, "file"))
		}
	}
	for _, violation := range report.Violations {
		in.print("FAULT %s %s: %s", violation.Agora, violation.Kind, transcript.Printable(violation.Text))
	}
	if len(report.Violations) == 0 {
		in.print("The books are in order.")
	}
}
