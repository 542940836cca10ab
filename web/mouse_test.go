package web_test

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// box is where an element is in the window.
type box struct{ X, Y, Width, Height float64 }

func (b box) centre() (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

// boxOf waits for the element that a script finds, and brings it into view.
func (p tab) boxOf(script string, args ...string) box {
	p.t.Helper()
	p.until(script, args...)
	return evaluate[box](p,
		`(e => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect().toJSON()))(`+script+`)`, args...)
}

func (p tab) pointAt(x, y float64) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

// clickOn is the nth click in a row, so 2 is the second half of a double click.
func (p tab) clickOn(target box, nth int) {
	p.t.Helper()
	x, y := target.centre()
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(nth)))
}

// dragAcross selects the text of a box that has one line.
func (p tab) dragAcross(text box) {
	p.t.Helper()
	_, y := text.centre()
	left, right, once := text.X+1, text.X+text.Width-1, chromedp.ClickCount(1)
	p.do(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, left, y, chromedp.ButtonLeft, once),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, right, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, right, y, chromedp.ButtonLeft, once),
	)
}
