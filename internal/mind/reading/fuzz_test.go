package reading

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/exact"
)

// checkSound holds any reading without questions to listed goods, and to every price in its task.
func checkSound(t *testing.T, b Briefing, reply string) (settled bool) {
	t.Helper()
	r, err := New(b)
	if err != nil {
		return false
	}
	read, _, err := r.Read(quotes(reply))
	if err != nil || len(read.Questions) > 0 {
		return false
	}
	if notes := exact.Unlisted(read.Goals, b.Directory); len(notes) > 0 || len(read.Goals) == 0 {
		t.Errorf("%q with %q gives %s: %q", b.Task, reply, brief(read), notes)
	}
	if strings.Contains(b.Task, " $7 ") && read.Budget == nil && !strings.Contains(brief(read), "at most") {
		t.Errorf("%q with %q has lost its price: %s", b.Task, reply, brief(read))
	}
	return true
}

func TestAnyReplyToAnyTaskIsSoundOrAQuestion(t *testing.T) {
	words := strings.Split("apples;eggs;rice;red wine;milk;scarf;red;苹果;2;3;one;a;dozen;500 g;x;(3);$7;each;for;of;or;"+
		"and;no;not;,;.;by;Friday;organic;local;a shop that;from;my;with;in;total;buy;cans;'", ";")
	random := rand.New(rand.NewPCG(1, 2))
	scarf := agora.Listing{Seller: "Loom", Catalog: []agora.Ware{{Item: agora.Item{Item: "scarf", Variant: "red"}}}}
	b, settled := briefing(t, "grocer", "", scarf), 0
	for range 2000 {
		var task, reply []string
		for range 1 + random.IntN(9) {
			at := random.IntN(len(words))
			task = append(task, words[at])
			if at < 6 {
				reply = append(reply, fmt.Sprint(words[at], "*", random.IntN(4)))
			} else if random.IntN(6) == 0 {
				kind := []string{"", "tag:", "date:", "seller:"}[random.IntN(4)]
				reply = append(reply, kind+strings.Join(task[random.IntN(len(task)):], " "))
			}
		}
		b.Task = strings.Join(task, " ")
		if checkSound(t, b, strings.Join(reply, "|")) {
			settled++
		}
	}
	if settled < 100 {
		t.Errorf("only %d readings had no question", settled)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Buy 2 red or 3 white wine for $1 each by Friday, no eggs.", "red wine*2|white wine|tag:local|date:Friday")
	f.Add("a shop that has 2 x 500 g rice (3), 苹果", "rice|苹果|rice 2|tag:shop|seller:a shop")
	market := briefing(f, "grocer", "")
	f.Fuzz(func(t *testing.T, task, reply string) {
		b := market
		b.Task = task
		checkSound(t, b, reply)
	})
}

// BenchmarkRead reads a list of goods on a market with a hundred times as many.
func BenchmarkRead(b *testing.B) {
	for _, lines := range []int{10, 100} {
		seller := agora.Listing{Seller: "Depot"}
		var task, reply []string
		for i := range 100 * lines {
			name := fmt.Sprintf("steel part A%d", i)
			seller.Catalog = append(seller.Catalog, agora.Ware{Item: agora.Item{Item: name}})
			if i < lines {
				task, reply = append(task, "3 x "+name+" for at most $5"), append(reply, name+"*3")
			}
		}
		given, result := briefing(b, "grocer", strings.Join(task, ", "), seller), quotes(strings.Join(reply, "|"))
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				if read, _, _ := reader(b, given).Read(result); len(read.Goals) != lines {
					b.Fatal(read.Questions)
				}
			}
		})
	}
}
