package engine

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestOpenQuestionsStayInOrderWhileOthersAreAnsweredAndAdded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	c := &Conversation{Position: Position{Round: new(Round)}}
	var want []string
	for step, asked := 0, 0; step == 0 || len(want) > 0; step++ {
		for step%40 == 0 && asked < min(step+100, 300) {
			asked++
			want = append(want, strconv.Itoa(asked))
			c.Round.Awaited = append(c.Round.Awaited, Awaited{Seller: strconv.Itoa(asked)})
		}
		before, open := c.Snapshot(), len(want)
		n := random.IntN(open)
		c.stopAwaiting(func(a *Awaited) bool { return a.Seller == want[n] })
		want = slices.Delete(want, n, n+1)
		var got []string
		for _, a := range c.HostedQuestions() {
			got = append(got, a.Seller)
		}
		if !slices.Equal(got, want) || c.awaiting() != (len(want) > 0) {
			t.Fatalf("step %d: %v are open, want %v", step, got, want)
		}
		if len(before.HostedQuestions()) != open {
			t.Fatalf("step %d has changed a snapshot", step)
		}
	}
}
