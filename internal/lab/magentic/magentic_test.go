package magentic

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
)

func TestNamesAreMadeToFitWithoutCollisions(t *testing.T) {
	long, names := strings.Repeat("a", 70), newNamer()
	for _, c := range [][2]string{
		{"Salt & Vinegar", "Salt and Vinegar"}, {"salt and vinegar!", "salt and vinegar 2"}, {"Salt-and-Vinegar", "Salt-and-Vinegar 3"},
		{"Nan's, Café", "Nans Café"}, {"../../x", "x"}, {"Archos", "Archos 2"}, {"market", "market 2"}, {"README", "README 2"}, {"Con", "Con 2"},
		{"🌮❤️", "b1"}, {long, long[:64]}, {long + "b", long[:62] + " 2"}, {strings.Repeat("𠀀", 64), strings.Repeat("𠀀", 60)},
	} {
		if got := names.name(c[0], "b1"); got != c[1] || agora.CheckName(got) != nil {
			t.Errorf("%q became %q, want %q", c[0], got, c[1])
		}
	}
}

const (
	bakery  = "name: Bakery\nmenu_features: {Bun: 2.5}\n"
	visitor = "name: Vi\nrequest: A bun, please.\nmenu_features: {Bun: 3}\n"
)

// imported returns the agora made of one business and one customer.
func imported(t *testing.T, business, customer string) (*config.Agora, *Conversion, error) {
	source, dir := t.TempDir(), t.TempDir()
	if err := (config.Files{"businesses/b.yaml": []byte(business), "customers/c.yml": []byte(customer)}).WriteTo(source); err != nil {
		t.Fatal(err)
	}
	data, err := Read(source)
	if err != nil {
		return nil, nil, err
	}
	conversion := data.Convert(true)
	if _, err := conversion.WriteTo(config.Examples(), dir, "a"); err != nil {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("a refused import left %v", left)
		}
		return nil, nil, err
	}
	workspace, err := config.Load(dir, "")
	return workspace.Agoras[0], conversion, err
}

func TestFaultsNameTheirFileAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"name: [", visitor, "b.yaml: yaml: line 1"},
		{"name: B\nmenu_features:\n  Bun: cheap", visitor, `b.yaml: line 3: "cheap" is not a number`},
		{"name: B\nmenu_features: {Bun: -1}", visitor, `"-1" is not a number from 0`},
		{"name: B\nmenu_features: {Bun: .nan}", visitor, `".nan" is not a number`},
		{"name: B\nmenu_features: {Bun: }", visitor, `"" is not a number`},
		{"name: B\nmenu_features: [Bun]", visitor, "must map each item to its price"},
		{"---\n" + bakery + "---\n" + bakery, visitor, "b.yaml: line 4: a second document"},
		{"```yaml\n" + bakery + "```", visitor, "line 1: this is a Markdown code fence"},
		{"id: b\nname:\u00a0B\nmenu_features: {Bun: 1}", visitor, "no-break spaces"},
		{"- B", visitor, "b.yaml: line 1: found a list instead of a business's keys"},
		{"name: B\namenity_features: {Wifi: maybe}", visitor, "line 2: found the text `maybe` instead of true or false"},
		{"", visitor, "neither a name nor an id"},
		{bakery + "min_price_factor: 1.2", visitor, "cannot be above 1"},
		{bakery, "name: Vi\nmenu_features: {Bun: 3}", "c.yml: request is missing"},
		{bakery + "description: " + strings.Repeat("x", 4001), visitor, filepath.Join("businesses", "b.yaml") + ": description: the limit is 4000"},
		{strings.Repeat("#", maxFileBytes+1), visitor, "up to 1024 KiB"},
	} {
		if _, _, err := imported(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

func TestBracesInARequestStayText(t *testing.T) {
	a, _, err := imported(t, bakery, "name: Vi\nrequest: A {budget} or {nice} bun\nmenu_features: {Bun: 3}")
	if err != nil {
		t.Fatal(err)
	}
	if task := a.Agents[1].Task; task.Injected() || task.Text != "A {budget} or {nice} bun" {
		t.Errorf("the task is %+v", task)
	}
}

func TestOfItemsThatCountAsOneTheCheaperStays(t *testing.T) {
	a, conversion, err := imported(t, "name: B\nmenu_features: {Buns: 4, bun: &low 2, Pie: *low, Tea: '1.5'}\n---\n", visitor)
	if err != nil {
		t.Fatal(err)
	}
	noted := slices.ContainsFunc(conversion.Notes, func(note string) bool { return strings.Contains(note, `"Buns" is left out`) })
	if catalog := a.Agents[0].Shop.Catalog; fmt.Sprint(catalog) != "[1 × bun 1 × Pie 1 × Tea]" || !noted {
		t.Errorf("the catalog is %v, with the notes %q", catalog, conversion.Notes)
	}
}
