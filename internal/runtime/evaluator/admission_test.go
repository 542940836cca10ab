package evaluator

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestBuyersTakeTurnsAtAModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAdmission(1)
		a.free = 1
		var order []string
		leaves, outcomes := map[string]func(){}, make(chan error, 1)
		come := func(ctx context.Context, buyer string) {
			go func() {
				leave, err := a.enter(ctx, buyer)
				if err != nil {
					outcomes <- err
					return
				}
				order, leaves[buyer] = append(order, buyer), leave
			}()
			synctest.Wait()
		}
		leave := func(buyer string) {
			leaves[buyer]()
			synctest.Wait()
		}
		expect := func(want ...string) {
			t.Helper()
			if !slices.Equal(order, want) {
				t.Fatalf("admitted %q, want %q", order, want)
			}
		}

		cleared, cancel := context.WithCancel(t.Context())
		come(t.Context(), "a")
		come(cleared, "gone")
		come(t.Context(), "b")
		come(t.Context(), "c")
		cancel()
		if err := <-outcomes; !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		leave("a")
		expect("a", "b")

		// In its turn a buyer does not queue, and the next then waits for two to leave.
		come(t.Context(), "a")
		leave("b")
		expect("a", "b", "a")

		time.Sleep(turnLength)
		leave("a")
		come(t.Context(), "a")
		expect("a", "b", "a", "c")
		leave("c")
		expect("a", "b", "a", "c", "a")
	})
}
