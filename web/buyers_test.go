package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/llmtest"
	"github.com/agora/agora/internal/testing/worktest"
)

const newBuyer = heraklion + "/new-buyer"

// holds waits until the fields that fit the selector have these values.
func (p tab) holds(selector string, values ...string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll(%s)].map(e => e.value).join("|") === %s`,
		selector, strings.Join(values, "|"))
}

func (p tab) pickDay(selector, day string) {
	p.t.Helper()
	p.until(`(e => e && (e.value = %[2]s, e.dispatchEvent(new Event("input", {bubbles: true}))))
		(document.querySelector(%[1]s))`, selector, day)
}

// spoilPuts carries out each PUT but garbles its answer, until the returned function is called.
func (s *site) spoilPuts() (end func()) {
	sound := s.handler.Load()
	s.handler.Store(new(http.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			(*sound).ServeHTTP(w, r)
			return
		}
		(*sound).ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusGatewayTimeout)
	}))))
	return func() { s.handler.Store(sound) }
}

func TestTheFormReadsWhatIsTypedAndLosesNothing(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).With(worktest.Files{"models.JSON": `{}`}).Dir)
	p := s.open(heraklion)
	p.press("New buyer")
	p.shows(".reader", "No model can read the task here", "models.JSON")
	p.fill("[name=name]", "moe")
	p.fill("[name=task]", "Olives, {please}.")
	p.fill("[name=budget]", "1.234")
	p.fill("[name=approvalLimit]", "7,50")
	p.pickDay("[name=deadline]", "2024-05-19")
	p.fill("[name=quantity]", "16")
	p.fill("[name=item]", "oli")
	p.holds("datalist option", "black olives", "pink olives")
	p.fill("[name=item]", "olives")
	p.fill("[name=maxPrice]", "8,5 €")
	p.shows("[data-place=budget] [role=alert]", "ambiguous")
	p.shows("[data-place=approvalLimit]", "Read as $7.50")
	p.shows("[data-place=deadline] [role=alert]", "has passed")
	p.shows(".goal", "Price limit", "not in this agora's currency", `no seller lists "olives"`, "pink olives")
	p.accessible("new-buyer-faults")

	p.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	p.shows("main", "Turnover")
	p.press("New buyer")
	p.do(chromedp.Reload())
	p.holds("[name=task], [name=item], [name=approvalLimit]", "Olives, {please}.", "olives", "7,50")
	p.press("Add and run")
	p.until(`document.activeElement.name === "deadline"`)
	p.pickDay("[name=deadline]", "2024-05-25")
	p.fill("[name=budget]", "10")
	p.fill("[name=maxPrice]", "8,5")
	p.shows(".goal", "At most $8.50 for all of it")
	p.press("Add and run")
	p.shows("form > [role=alert]", "Choose listed goods")
	p.press("black olives")
	p.press("Add and run")
	p.shows("[data-place=name] [role=alert]", "already an agent named Moe")

	p.fill("[name=name]", "Ana Maria")
	mend := s.spoilPuts()
	p.press("Add and run")
	p.shows("form > [role=alert]")
	mend()
	p.fill("[name=budget]", "11")
	p.press("Add and run")
	p.shows(".approval", "Ana Maria", "$8.00")
	p.shows(".stats", "$0.00 of $11.00", "$3.00 left", "$8.00 held")
	p.shows(".goals .offer.held", "Awaits approval")
	p.press("Step 1")
	p.shows(".part", "Task", "Olives, {please}.")
	p.press("Refuse")
	p.shows(".goals .offer.released", "Not approved")
	p.visit(newBuyer)
	p.holds("[name=task], [name=name]", "", "")
}

func TestABuyerFromAFileIsEditedRemovedAndRestored(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open(xenos)
	p.press("Step")
	p.counts(".evaluation", 1)
	p.press("Edit")
	p.holds("[name=item]", "pink olives", "black olives", "red bull", "Shakira concert ticket")
	p.shows("main", "Its other keys stay as they are: system, state", "keeps the goals and limits")
	p.press("back row")
	p.fill("[name=budget]", "25,5")
	p.shows("[data-place=budget]", "Read as $25.50")
	p.accessible("edit-buyer")
	p.press("Save, clear and run")
	p.shows(".title", "Xenos", "Success")
	p.shows(".stats", "of $25.50", "$6.00 left")
	p.shows(".goals h3", "Shakira concert ticket (back row)")
	p.press("Step 1")
	p.shows(".part", "You are Xenos and you act for Ralph.")

	p.press("Edit")
	p.press("Remove")
	p.shows("dialog[open]", "Remove Xenos?")
	p.press("Remove")
	p.shows("main", "Xenos has been removed")
	p.accessible("removed-buyer")
	p.press("Market")
	p.shows(".absent", "Xenos", "Removed")
	p.press("Edit Xenos")
	p.press("Restore from file")
	p.holds("[name=budget]", "20.00")
}

func TestTheFormRepairsAMisconfiguredBuyerAndSaysWhatItCannotSave(t *testing.T) {
	workspace := withModel(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{} })
	s := serve(t, workspace.Dir)
	s.put("Zoe", `{"model": "mock", "budget": 5, "goals": ["black olives"]}`)
	s.put("Tim", `{"tools": ["bash"], "budget": 5, "goals": ["black olives"]}`)
	s.stop()
	workspace.With(worktest.Files{"models.JSON": `{}`})
	s.start()
	p := s.open(heraklion)
	p.shows(".absent", "Zoe", "no longer fits", "mock")
	p.accessible("misconfigured")
	p.press("Edit Zoe")
	p.until(`(e => e && (e.value = "builtin", e.dispatchEvent(new Event("change", {bubbles: true}))))
		(document.querySelector("[name=model]"))`)
	p.press("Save and run")
	p.shows(".title", "Zoe", "Success")

	p.visit(heraklion + "/agents/Tim/edit")
	p.shows(".notice", "You cannot save", `"tools" needs an admin's token`)
}

func TestADeliveryDateMovesWithTheDeadline(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	s.put("Tom", `{"leadTime": "3d", "catalog": [{"item": "ink", "price": 4}]}`)
	s.put("Zoe", `{"budget": 5, "deadline": "2024-05-21",
		"goals": [{"item": "ink", "deliverBy": "2024-05-21", "maxPrice": 4.5}]}`)
	p := s.open(heraklion + "/agents/Zoe/edit")
	p.shows(".chip", "Delivered by the deadline")
	p.pickDay("[name=deadline]", "2024-05-25")
	p.holds("[name=deadline]", "2024-05-25")
	p.press("Save and run")
	p.shows(".title", "Zoe", "Success")
	p.shows(".goals h3", "at most $4.50")
}

func TestAnOwnerAddsEditsAndRemovesItsBuyer(t *testing.T) {
	s := serve(t, worktest.Heraklion(t).Dir)
	token, err := s.tokens.Create(t.Context(), access.Owner, "heraklion", "Mona")
	must(t, err)
	p := s.open(xenos + "/edit")
	p.fill("[name=token]", token)
	p.press("Sign in")
	p.shows("main [role=alert]", "Xenos")
	p.lacks("form")
	p.visit(xenos)
	p.shows("main [role=alert]", "You have no buyer named Xenos")
	p.visit(newBuyer)
	p.fill("[name=name]", "Xenos")
	p.fill("[name=budget]", "5")
	p.fill("[name=item]", "ouzo")
	p.until(`(e => (e?.click(), e))(document.querySelector("[name=unlisted]"))`)
	p.press("Add only")
	p.shows("[data-place=name] [role=alert]", "not free")
	p.fill("[name=name]", "Zoe")
	p.press("Add only")
	p.shows(".goals h3", "ouzo")
	p.press("Edit")
	p.fill("[name=budget]", "6")
	p.press("Save")
	p.shows(".stats", "of $6.00")
	p.press("Edit")
	p.press("Remove")
	p.shows("dialog[open]")
	p.press("Remove")
	p.until(`location.hash === %s && !document.querySelector("main").textContent.includes("Zoe")`, heraklion)
}

func TestASentenceIsReadCorrectedAndRun(t *testing.T) {
	var calls atomic.Int32
	hanging := make(chan struct{})
	s := serve(t, withModel(t, func(r llmtest.Request) llmtest.Reply {
		switch calls.Add(1) {
		case 1:
			return llmtest.Reply{Status: http.StatusNotFound, Body: `{"error": {"message": "no such model"}}`}
		case 2:
			close(hanging)
			<-r.Context.Done()
		}
		return llmtest.Reply{Content: `{"goals": [{"item": "black olives"}, {"item": "pink olives"}, {"item": "ouzo"}],
			"dates": ["by 25.05.2024"]}`}
	}).Dir)
	p := s.open(newBuyer)
	p.accessible("new-buyer")
	p.fill("[name=task]", "Get 4 black olives or 3 pink olives, and ouzo. Spend at most $12 in total, by 25.05.2024.")
	p.press("Read into goals")
	p.shows(".reader [role=alert]", "Nothing was read", "no such model")
	p.press("Read into goals")
	p.shows(".reader [role=status]", "mock is reading")
	p.look("reading")
	<-hanging
	p.press("Stop reading")
	p.press("Read into goals")
	p.shows(".questions", `No seller lists "ouzo"`)
	p.holds("[name=item], [name=budget], [name=deadline]", "black olives", "pink olives", "ouzo", "12.00", "2024-05-25")
	p.accessible("read-goals")
	p.fill(".goal-editor > .goal:not(.group) [name=item]", "red bull")
	p.press("Another goal")
	p.until(`document.activeElement.name === "item" && !document.activeElement.value`)
	p.fill("[name=name]", "Zoe")
	p.press("Add and run")
	p.shows(".title", "Zoe", "Success")
	p.shows(".stats", "2 of 2", "of $12.00")
}

func TestGoalsThatWaitAreCorrectedOnTheConversationsPage(t *testing.T) {
	var calls atomic.Int32
	s := serve(t, withModel(t, func(llmtest.Request) llmtest.Reply {
		if calls.Add(1) == 1 {
			return llmtest.Reply{Status: http.StatusNotFound, Body: `{"error": {"message": "no such model"}}`}
		}
		return llmtest.Reply{Content: `{"goals": [{"item": "olives"}, {"item": "red bull"}]}`}
	}).Dir)
	s.put("Zoe", `{"model": "mock", "planner": "builtin", "confirmGoals": true, "budget": 15,
		"task": "Get 4 olives and 3 red bull."}`)
	p := s.open(heraklion + "/agents/Zoe")
	p.press("Run")
	p.shows(".evaluation", "Reading the task", "call failed", "no such model")
	p.press("Run")
	p.shows(".questions", "olives")
	p.accessible("confirm-goals")
	p.press("black olives")
	p.fill("[name=budget]", "16")
	p.press("Confirm and run")
	p.shows("[data-place=budget] [role=alert]", "cannot be above")
	p.fill("[name=budget]", "12,5")
	p.press("Confirm and run")
	p.shows(".title", "Success")
	p.shows(".stats", "of $12.50")
	p.shows(`[aria-label="Read from the task"]`, "Confirmed by a person", "black olives", "3 × red bull")
	p.accessible("confirmed-goals")
}
