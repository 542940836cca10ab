package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/score"
)

// publicData returns the folder of one of Magentic Marketplace's data sets, which are not part of this project.
func publicData(t testing.TB, name string) string {
	root := os.Getenv("MAGENTIC_DATA")
	folder, _ := filepath.Abs(filepath.Join(root, name))
	if _, err := os.Stat(folder); root == "" || err != nil {
		t.Skipf("set MAGENTIC_DATA to a folder that holds %s", name)
	}
	return folder
}

func inWorkspace(t testing.TB, dir string, args ...string) (output []byte, cpu time.Duration) {
	t.Helper()
	cmd := exec.Command(binary, append(args, "--dir", dir)...)
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return output, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func scoreOf(t testing.TB, dir, name string) (result score.Score, cpu time.Duration) {
	t.Helper()
	output, cpu := inWorkspace(t, dir, "simulate", name, "--json")
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatal(err)
	}
	return result, cpu
}

func TestTheBuiltinBuyerReachesThePublishedOptima(t *testing.T) {
	for name, optimum := range map[string]string{
		"mexican_3_9": "63.78", "mexican_33_99": "762.53", "contractors_10_30": "6091.94",
	} {
		t.Run(name, func(t *testing.T) {
			source, dir := publicData(t, name), t.TempDir()
			inWorkspace(t, dir, "import", "magentic", source, "--name", "firm", "--no-floors")
			inWorkspace(t, dir, "import", "magentic", source, "--name", "soft")
			firm, _ := scoreOf(t, dir, "firm")
			soft, _ := scoreOf(t, dir, "soft")
			equal(t, "welfare and optima", fmt.Sprint(firm.Welfare, firm.Optimum, soft.Optimum), optimum+" "+optimum+" "+optimum)
			equal(t, "haggling passes the optimum", soft.Welfare.Compare(soft.Optimum), 1)
		})
	}
}

// BenchmarkSimulate times the whole command, from the start of the process to the score, with haggling.
func BenchmarkSimulate(b *testing.B) {
	b.Run("mexican_33_99", func(b *testing.B) { benchmarkDataSet(b, publicData(b, "mexican_33_99")) })
	for _, customers := range []int{33, 100} {
		b.Run(fmt.Sprintf("generated_%d_%d", customers, 3*customers), func(b *testing.B) {
			benchmarkDataSet(b, generatedData(b, customers))
		})
	}
}

func benchmarkDataSet(b *testing.B, source string) {
	dir, total := b.TempDir(), time.Duration(0)
	inWorkspace(b, dir, "import", "magentic", source, "--name", "market")
	for b.Loop() {
		result, cpu := scoreOf(b, dir, "market")
		total += cpu
		if result.Share == nil || *result.Share <= 1 {
			b.Fatalf("the welfare is %s of %s", result.Welfare, result.Optimum)
		}
	}
	b.ReportMetric(total.Seconds()/float64(b.N), "cpu-s/op")
}

// generatedData has the shape of the public sets: three businesses for each customer, with about 15 items each.
func generatedData(b *testing.B, customers int) string {
	r, files, dir := rand.New(rand.NewPCG(1, 1)), config.Files{}, b.TempDir()
	for c := range customers {
		wanted := fmt.Sprintf("menu_features:\n  soup s%d: %%d\n  pie p%[1]d: %%d\n", c)
		files[fmt.Sprintf("customers/%d.yaml", c)] = fmt.Appendf(nil,
			"name: Customer %d\nrequest: Lunch outside.\namenity_features: [Terrace]\n"+wanted, c, 12, 12)
		for n := range 3 {
			var menu strings.Builder
			for _, other := range r.Perm(customers)[:13] {
				if other != c {
					fmt.Fprintf(&menu, "  soup s%d: %d\n", other, 8+r.IntN(8))
				}
			}
			files[fmt.Sprintf("businesses/%d-%d.yaml", c, n)] = fmt.Appendf(nil,
				"name: Business %d-%d\nmin_price_factor: 0.8\namenity_features: {Terrace: %t}\n"+wanted+menu.String(),
				c, n, n > 0, 8+r.IntN(8), 8+r.IntN(8))
		}
	}
	if err := files.WriteTo(dir); err != nil {
		b.Fatal(err)
	}
	return dir
}
