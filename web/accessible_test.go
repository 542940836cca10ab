package web_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

const (
	axeFile    = "node_modules/axe-core/axe.min.js"
	phoneWidth = 360
)

// checkWithAxe returns a line for each element that breaks a rule. Only contrast depends on the theme.
const checkWithAxe = `(async () => {
	const { dataset } = document.documentElement, shown = dataset.theme, lines = [];
	for (const [theme, runOnly] of [["light", undefined], ["dark", ["color-contrast"]]]) {
		dataset.theme = theme;
		const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
		for (const { id, nodes } of violations)
			lines.push(...nodes.slice(0, 3).map(node => [theme, id, node.target, node.failureSummary].join(": ")));
	}
	dataset.theme = shown;
	return lines;
})()`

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
	for _, violation := range evaluate[[]string](p, checkWithAxe) {
		p.t.Errorf("%s, %s", name, violation)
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
