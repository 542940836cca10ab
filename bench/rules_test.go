package bench

import (
	"fmt"
	"strings"
	"testing"

	peer "github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

// BenchmarkSearch has 2,000 goods in 40 sorts, so that a word is shared by 5,000 wares.
func BenchmarkSearch(b *testing.B) {
	listings := make([]agora.Listing, 10_000)
	for i := range listings {
		for j := range 20 {
			kind := (i*31 + j*97) % 2000
			listings[i].Catalog = append(listings[i].Catalog, agora.Ware{Item: agora.Item{Item: fmt.Sprintf("sort%d good%d", kind%40, kind), Quantity: 1}})
		}
	}
	directory := agora.NewDirectory(listings)
	for b.Loop() {
		if len(directory.Search(agora.Message{Topic: "3 boxes of sort7 good407"})) == 0 {
			b.Fatal("nothing was found")
		}
	}
}

func BenchmarkCondition(b *testing.B) {
	const condition = "$price * $qty <= $budget - $spent and $stock > 0"
	variables := map[string]any{"price": 2.5, "qty": 3, "budget": 20.0, "spent": 4.75, "stock": 10}
	b.Run("Agora", func(b *testing.B) {
		program, err := expr.Compile(condition)
		for holds := true; b.Loop(); holds, err = program.IsTrue(expr.Vars(variables)) {
			if err != nil || !holds {
				b.Fatal(holds, err)
			}
		}
	})
	b.Run("expr-lang", func(b *testing.B) {
		var machine vm.VM
		program, err := peer.Compile(strings.ReplaceAll(condition, "$", ""), peer.Env(variables))
		for holds := any(true); b.Loop(); holds, err = machine.Run(program, variables) {
			if err != nil || holds != true {
				b.Fatal(holds, err)
			}
		}
	})
}
