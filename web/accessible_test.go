package web_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/testing/worktest"
)

const (
	axeFile    = "node_modules/axe-core/axe.min.js"
	phoneWidth = 360
)

// checkWithAxe returns a line for each element that breaks a rule. Only contrast depends on the theme. It is by far the
// dearest rule, so it is held only against text whose look has not passed before.
const checkWithAxe = `(async known => {
	const root = document.documentElement, shown = root.dataset.theme, passed = new Set(known.split("\n"));
	const violations = [], legible = [];
	const run = async (theme, context, options) => {
		const results = await axe.run(context, { preload: false, ...options });
		for (const { id, nodes } of results.violations)
			violations.push(...nodes.slice(0, 3).map(node => [theme, id, node.target, node.failureSummary].join(": ")));
		return results;
	};
	const hasText = e => e.matches("input, select, textarea") ||
		[...e.childNodes].some(node => node instanceof Text && node.data.trim());
	const texts = [...document.body.querySelectorAll("*")]
		.filter(e => hasText(e) && e.checkVisibility() && !e.closest("[aria-disabled=true]"));
	const behind = e => {
		if (!e) return "";
		const { backgroundColor, opacity } = getComputedStyle(e);
		const layer = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1" ? "" : backgroundColor + opacity;
		return layer + behind(e.parentElement);
	};
	const lookOf = e => {
		const { color, fontSize, fontWeight } = getComputedStyle(e);
		return [color, fontSize, fontWeight, behind(e)].join();
	};

	root.dataset.theme = "light";
	await run("light", document, { rules: { "color-contrast": { enabled: false } }, resultTypes: ["violations"] });
	for (const theme of ["light", "dark"]) {
		root.dataset.theme = theme;
		const include = [...Map.groupBy(texts, lookOf)]
			.flatMap(([look, alike]) => passed.has(look) ? [] : alike.slice(0, 3)).filter(e => e.isConnected);
		if (!include.length) continue;
		const { passes } = await run(theme, { include }, { runOnly: ["color-contrast"], elementRef: true });
		legible.push(...passes.flatMap(({ nodes }) => nodes.map(node => lookOf(node.element))));
	}
	root.dataset.theme = shown;
	return { violations, legible };
})`

// legible has the combinations of colours and font whose contrast has passed in any test.
var legible = struct {
	sync.Mutex
	looks map[string]bool
}{looks: map[string]bool{}}

// accessible checks the page as it stands: it must fit a phone, and pass axe-core in both themes.
func (p tab) accessible(name string) {
	p.t.Helper()
	p.look(name)
	p.atWidth(phoneWidth, func() { p.until("document.documentElement.scrollWidth <= %s", fmt.Sprint(phoneWidth)) })
	if *abroad {
		return // a locale changes lengths, but no roles, names or colours
	}
	if !evaluate[bool](p, `"axe" in window`) {
		source, err := os.ReadFile(axeFile)
		if err != nil && os.Getenv("CI") == "" {
			p.t.Log("the accessibility check is skipped, since `npm --prefix web ci` has not installed axe-core")
			return
		}
		must(p.t, err)
		_, err = p.driver.evaluate(string(source) + "\n;true")
		must(p.t, err)
	}
	for _, violation := range p.violations() {
		p.t.Errorf("%s, %s", name, violation)
	}
}

func (p tab) violations() []string {
	p.t.Helper()
	legible.Lock()
	known := strings.Join(slices.Collect(maps.Keys(legible.looks)), "\n")
	legible.Unlock()
	found := evaluate[struct{ Violations, Legible []string }](p, checkWithAxe+"(%s)", known)
	legible.Lock()
	defer legible.Unlock()
	for _, look := range found.Legible {
		legible.looks[look] = true
	}
	return found.Violations
}

func TestTheAccessibilityCheckFindsFaultsInBothThemes(t *testing.T) {
	p := serve(t, worktest.Heraklion(t).Dir).open(heraklion + "/approvals")
	p.shows("main", "Nothing waits")
	p.accessible("approvals-empty")
	if !evaluate[bool](p, `"axe" in window`) {
		t.Skip("axe-core has not run")
	}
	evaluate[bool](p, `(document.querySelector("h1").style.color = "#222",
		document.querySelector("main").append(document.createElement("input")), true)`)
	found := strings.Join(p.violations(), "\n")
	for _, want := range []string{"light: label", "dark: color-contrast: h1"} {
		if !strings.Contains(found, want) {
			t.Errorf("%q is not among:\n%s", want, found)
		}
	}
}

// look saves the page wide and narrow, light and dark, if the variable SCREENSHOTS names a folder.
func (p tab) look(name string) {
	p.t.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	const setTheme = `document.documentElement.dataset.theme = %s`
	defer evaluate[string](p, setTheme, evaluate[string](p, "document.documentElement.dataset.theme"))
	must(p.t, os.MkdirAll(folder, 0o755))
	for size, width := range map[string]int64{"wide": 1280, "narrow": phoneWidth} {
		p.atWidth(width, func() {
			for _, theme := range []string{"light", "dark"} {
				evaluate[string](p, setTheme, theme)
				image, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
				must(p.t, err)
				must(p.t, os.WriteFile(filepath.Join(folder, name+"-"+size+"-"+theme+".png"), image, 0o644))
			}
		})
	}
}

func (p tab) atWidth(width int64, do func()) {
	p.t.Helper()
	before := evaluate[[2]int64](p, "[innerWidth, innerHeight]")
	p.do(chromedp.EmulateViewport(width, before[1]))
	// A plot measures itself in one frame, and is drawn in the next.
	evaluate[bool](p, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
	do()
	p.do(chromedp.EmulateViewport(before[0], before[1]))
}
