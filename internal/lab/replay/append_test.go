package replay

import (
	"sync"
	"testing"
)

func TestLinesAddedTogetherAreEachOnDiskOnce(t *testing.T) {
	const lines = 100
	dir := t.TempDir()
	tape, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	var adding sync.WaitGroup
	for n := range lines {
		adding.Go(func() {
			own := place{Pass: n}
			if err := tape.add(line{place: own, Fault: "down"}); err != nil {
				t.Error(err)
			}
			if stored, err := Open(dir); err != nil || stored.lines[own].Fault == "" {
				t.Errorf("line %d is not on disk when add returns: %v", n, err)
			}
		})
	}
	adding.Wait()
	if stored, err := Open(dir); err != nil || stored.Totals() != tape.Totals() || tape.Totals().Faults != lines {
		t.Errorf("the tape has %+v, which is not what was stored: %v", tape.Totals(), err)
	}
}
