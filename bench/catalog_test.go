//go:build linux

package bench

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/worktest"
)

const mostLines = 100_000

// hardware returns a header and lines such as "acorn steel bolt 17". A material is in a fifth of the
// names, a kind in a tenth and a brand in one of 500.
func hardware(lines int) [][]any {
	materials := strings.Fields("steel brass nylon copper zinc")
	kinds := strings.Fields("bolt washer hinge bracket rivet clamp spring anchor gasket dowel")
	random := rand.New(rand.NewPCG(1, 2))
	brands := strings.Fields(randomWords(random, 500))
	rows := [][]any{
		{"sku", "item", "variant", "size", "price", "stock", "minOrder", "leadTime"},
		{"H-0", "acorn steel bolt 17", "M4", "20 mm", 0.25, 1_000_000, 1, 2},
	}
	for n := 1; n < lines; n++ {
		name := fmt.Sprintf("%s %s %s %d", brands[random.IntN(len(brands))], materials[n%5], kinds[n/5%10], n%997)
		rows = append(rows, []any{
			fmt.Sprint("H-", n), name, fmt.Sprint("M", 3+n%8), fmt.Sprint(5+n%96, " mm"),
			float64(1+random.IntN(9999)) / 100, 100 + n%900, 1 + n%10, 1 + n%7,
		})
	}
	return rows
}

func asCSV(b *testing.B, rows [][]any) string {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = fmt.Sprint(cell)
		}
		must(b, w.Write(cells))
	}
	w.Flush()
	return text.String()
}

func asXLSX(b *testing.B, rows [][]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		must(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	file, err := book.WriteToBuffer()
	must(b, err)
	return file.String()
}

func withPriceList(name, content, sellerKeys string) worktest.Files {
	return worktest.Files{
		"fair/" + name:         content,
		"fair/agents/Moe.JSON": fmt.Sprintf(`{"catalog": {"file": %q} %s}`, name, sellerKeys),
	}
}

// BenchmarkCatalogLoad times "serve" from its start until it has answered a request that needs the seller's index.
func BenchmarkCatalogLoad(b *testing.B) {
	binary := build(b, "../cmd/agora-server")
	for format, write := range map[string]func(*testing.B, [][]any) string{"csv": asCSV, "xlsx": asXLSX} {
		for _, lines := range []int{mostLines / 10, mostLines} {
			b.Run(fmt.Sprintf("%s/%d", format, lines), func(b *testing.B) {
				dir := worktest.New(b, withPriceList("list."+format, write(b, hardware(lines)), "")).Dir
				forgetOwnPeak(b)
				began := time.Now()
				s := serve(b, binary, dir)
				_, err := s.send("GET", "/v1/agoras/fair/agents/Moe")
				must(b, err)
				ready := time.Since(began)
				s.stop()
				used := usage(s.command, ready.Seconds())
				report(b, map[string]float64{"s-to-ready": used.seconds, "cpu-s": used.cpuSeconds, "peak-MB": used.peakMB})
			})
		}
	}
}

func BenchmarkCatalogSearch(b *testing.B) {
	workspace, err := config.Load(worktest.New(b, withPriceList("list.csv", asCSV(b, hardware(mostLines)), "")).Dir, "")
	must(b, err)
	fair, _ := workspace.Agora("fair")
	directory := agora.NewDirectory([]agora.Listing{fair.Agents[0].Shop.Listing})
	for name, query := range map[string]agora.Message{
		"sku":          {Items: []agora.Item{{SKU: "H-70000", Quantity: 1}}},
		"item":         {Items: []agora.Item{{Item: "acorn steel bolt 17", Quantity: 1}}},
		"topic":        {Topic: "acorn steel bolts"},
		"typo":         {Topic: "acron steel boltz"},
		"common-word":  {Topic: "steel"},
		"common-words": {Topic: "steel bolts, brass washers and nylon hinges"},
		"everything":   {},
	} {
		b.Run(name, func(b *testing.B) {
			cpu := cpuTime(b)
			for b.Loop() {
				if len(directory.Search(query)) == 0 {
					b.Fatal("nothing was found")
				}
			}
			b.ReportMetric(milliseconds(cpuTime(b)-cpu)/float64(b.N), "cpu-ms/op")
		})
	}
}

// BenchmarkCatalogTrade gives the cost of single steps with a small and a large catalog.
func BenchmarkCatalogTrade(b *testing.B) {
	for _, lines := range []int{mostLines / 100, mostLines} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) { report(b, tradeWithCatalog(b, lines)) })
	}
}

func tradeWithCatalog(b *testing.B, lines int) map[string]float64 {
	const rounds = 50
	m := newModel(b, 0, func(int64) string { return `{"action":"ANSWER","text":"Ask again tomorrow."}` })
	files := withModel(withPriceList("list.csv", asCSV(b, hardware(lines)), ""), m)
	files["fair/agents/Ida.JSON"] = `{"model": "m", "catalog": {"file": "list.csv"}}`
	files["fair/agents/Remo.JSON"] = `{"remote": true, "budget": 1000, "mandate": "score", "goals": ["figs"]}`
	s := newScene(b, files)
	figures := map[string]float64{}
	timed := func(unit string, work func()) {
		work() // the first use may build an index
		runtime.GC()
		cpu := cpuTime(b)
		for range rounds {
			work()
		}
		figures[unit] = milliseconds(cpuTime(b)-cpu) / rounds
	}
	timed("search-ms", func() {
		s.send("remo", `"action":"QUERY","topic":"acorn steel bolts"`)
		s.await("remo", agora.ActionAnswer)
	})
	timed("offer-and-buy-ms", func() {
		s.send("remo", `"action":"QUERY","targetAgent":"Moe","items":[{"item":"acorn steel bolt 17","quantity":2}]`)
		s.send("remo", `"action":"BUY","offerId":%q`, s.await("remo", agora.ActionOffer).Offers[0].ID)
		s.await("remo", agora.ActionReceipt)
	})
	timed("listing-ms", func() {
		seller, err := s.Agent(b.Context(), "Moe", "fair")
		must(b, err)
		body, err := json.Marshal(seller)
		must(b, err)
		figures["listing-KB"] = float64(len(body)) / 1024
	})
	s.send("remo", `"action":"QUERY","targetAgent":"Ida","topic":"steel"`)
	s.await("remo", agora.ActionAnswer)
	figures["prompt-KB"] = float64(m.bytes.Load()) / float64(m.calls.Load()) / 1024
	must(b, s.Close())
	database, err := os.Stat(filepath.Join(store.DataDir(s.dir), "agora.db"))
	must(b, err)
	figures["database-KB"] = float64(database.Size()) / 1024
	return figures
}
