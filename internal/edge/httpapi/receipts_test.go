package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

// idsAt returns the ids on a page of a list, and its next.
func (s *site) idsAt(path string) string {
	s.t.Helper()
	return fmt.Sprint(decode[struct {
		Items []struct{ ID string }
		Next  string
	}](s.get(path).is(200)))
}

func TestReceiptsAreFilteredAndExported(t *testing.T) {
	const receipts = heraklion + "/receipts?"
	s := start(t, setup{})
	s.post(heraklion+"/conversations/Xenos/run?wait=true", "").is(200)
	s.do(http.MethodPut, ann, annsPrefix+`"owner": "Ralph", "haggle": false}`).is(201)
	s.post(heraklion+"/conversations/Ann/run?wait=true", "").is(200, `"state":"success"`)
	s.do(http.MethodDelete, ann, "").is(204)
	for query, want := range map[string]string{
		"buyer=Nobody":                 "{[] }",
		"buyer=XENOS&limit=2":          "{[{r1} {r2}] r2}",
		"buyer=XENOS&limit=3":          "{[{r1} {r2} {r3}] }",
		"seller=Joker&buyer=":          "{[{r2}] }",
		"owner=ralph":                  "{[{r4}] }",
		"to=2024-05-20":                "{[{r1} {r2}] }",
		"from=2024-05-21&cursor=r3":    "{[{r4}] }",
		"from=2024-06&format=json&_=1": "{[] }",
	} {
		equal(t, query, s.idsAt(receipts+query), want)
	}
	s.get(receipts+"buyer=Ann").is(200, `"owner":"Ralph"`)
	s.get(heraklion+"/owners").is(200, `"owner":"Ralph"`, `"held":"0.00"`)
	s.get(heraklion+"/owners/Sue").refuses(404, agora.CodeUnknownOwner, "Sue")

	file := s.get(receipts+"format=csv&buyer=Xenos").is(200, "\uFEFFtype,", ",Joker,")
	file.hasHeader("Content-Type", "text/csv; charset=utf-8").hasHeader("Content-Disposition", "attachment; filename=heraklion-receipts.csv")
	equal(t, "lines", strings.Count(file.body, "\r\n"), 4)
	s.get(receipts+"format=xlsx").is(200, "xl/workbook.xml").hasHeader("Content-Type", xlsxType)
	s.get("/v1/agoras/nowhere/receipts?format=csv").refuses(404, agora.CodeUnknownAgora, "nowhere")
}

func TestNoQueryParameterIsIgnoredInSilence(t *testing.T) {
	s := start(t, setup{})
	for query, cause := range map[string]string{
		"/receipts?buyers=Ann":               `did you mean "buyer"`,
		"/receipts?status=approved":          `no parameter "status"`,
		"/receipts?buyer=Ann&buyer=Bea":      "one value",
		"/receipts?format=pdf":               "format",
		"/receipts?format=csv&since=2024-05": `no parameter "since"`,
		"/receipts?format=csv&to=yesterday":  "to: ",
		"/receipts?from=2024-06&to=2024-05":  "not before",
		"/approvals?status=accepted":         "approved",
		"/approvals?seller=Moe":              `no parameter "seller"`,
	} {
		s.get(heraklion+query).refuses(422, agora.CodeInvalid, cause)
	}
	for _, path := range []string{"/receipts", "/agents"} {
		s.get(heraklion+path+"?nocache=1").is(200).
			hasHeader("Warning", `299 - "the query parameter nocache is unknown here, and was ignored"`)
	}
}

func TestDecisionsAreKeptAfterTheirBuyersAreGone(t *testing.T) {
	s := start(t, setup{})
	for _, buyer := range []string{"Ann", "Bea", "Cy", "Di"} {
		s.hold(buyer)
	}
	s.post(approvals+"/a1", `{"approve": true, "comment": "`+strings.Repeat("é", 2001)+`"}`).refuses(422, agora.CodeInvalid, "2000")
	s.post(approvals+"/a1", `{"approve": true, "comment": "For the party."}`).is(200)
	s.post(approvals+"/a2", `{"approve": false, "comment": "`+strings.Repeat("é", 2000)+`"}`).is(200)
	s.do(http.MethodDelete, ann, "").is(204)
	s.do(http.MethodDelete, heraklion+"/conversations/Cy", "").is(204)
	for query, want := range map[string]string{
		"":                      "{[{a4}] }",
		"?status=approved":      "{[{a1}] }",
		"?status=refused":       "{[{a2}] }",
		"?status=void&buyer=cy": "{[{a3}] }",
		"?status=all&limit=3":   "{[{a1} {a2} {a3}] a3}",
		"?status=all&owner=Sue": "{[] }",
	} {
		equal(t, query, s.idsAt(approvals+query), want)
	}
	s.get(approvals+"/a1").is(200, `"decidedBy":"anonymous (no token)"`, `"decidedAt":"`, `"comment":"For the party."`)
	s.get(heraklion+"/receipts").is(200, `"approvalId":"a1"`, `"approvedBy":"anonymous (no token)"`)
}
