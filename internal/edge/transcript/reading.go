package transcript

import (
	"io"
	"time"

	"github.com/agora/agora/executor"
)

// ShowReading writes what was read from a buyer's task, for a person to confirm.
func ShowReading(out io.Writer, buyer executor.Summary) {
	s := &Story{out: out}
	s.line("")
	s.line("%s has read its task:", buyer.Agent)
	s.reading(buyer)
	if len(buyer.Questions) > 0 {
		s.section("Questions", buyer.Questions...)
	}
}

func (s *Story) reading(buyer executor.Summary) {
	var read []string
	for _, goal := range buyer.DerivedGoals {
		read = append(read, goal.String())
	}
	if buyer.DerivedBudget != nil {
		read = append(read, "at most "+buyer.DerivedBudget.String()+" in all")
	}
	if !buyer.DerivedDeadline.IsZero() {
		read = append(read, "by "+buyer.DerivedDeadline.Format(time.DateTime))
	}
	if len(read) > 0 {
		s.section("Read", read...)
	}
	if len(buyer.Dropped) > 0 {
		s.section("Left out", buyer.Dropped...)
	}
}
