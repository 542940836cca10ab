package httpapi

import (
	"net/url"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
)

type page struct {
	Items []struct{ ID, Role, Agent string }
	Next  *string
}

// walk returns the pages of a list, as "a b|c".
func (s *site) walk(path string) string {
	var pages []string
	for cursor := new(""); cursor != nil; {
		p := decode[page](s.get(path + "&cursor=" + url.QueryEscape(*cursor)).is(200))
		var names []string
		for _, item := range p.Items {
			names = append(names, item.ID+item.Agent)
		}
		pages, cursor = append(pages, strings.Join(names, " ")), p.Next
	}
	return strings.Join(pages, "|")
}

func TestPaging(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/run?wait=true", "").is(200)
	for path, want := range map[string]string{
		agorasPath + "?limit=2":              "boqueria heraklion|kiosk portobello|stationers toyosu|vendue wharf|wheatpit",
		agorasPath + "?limit=9":              "boqueria heraklion kiosk portobello stationers toyosu vendue wharf wheatpit",
		heraklion + "/agents?limit=2":        "joe joker|moe olivia|xenos",
		heraklion + "/receipts?limit=2":      "r1 r2|r3",
		heraklion + "/conversations?limit=1": "Xenos",
	} {
		equal(t, path, s.walk(path), want)
	}
}

func TestEmptyListsAreNotNull(t *testing.T) {
	s := start(t, setup{})
	for _, path := range []string{agorasPath + "?cursor=z", heraklion + "/agents?cursor=z", heraklion + "/conversations", heraklion + "/receipts"} {
		s.get(path).is(200, `{"items":[],"next":null}`)
	}
}

func TestBadPaging(t *testing.T) {
	s := start(t, setup{})
	for _, path := range []string{agorasPath, heraklion + "/agents", heraklion + "/conversations", heraklion + "/receipts"} {
		for _, limit := range []string{"0", "-1", "1001", "many", "99999999999999999999"} {
			s.get(path+"?limit="+limit).refuses(422, agora.CodeInvalid, "limit")
		}
	}
	s.get(heraklion+"/receipts?cursor=first").refuses(422, agora.CodeInvalid, "cursor")
}

func TestBrokenAgoraDoesNotStopAnother(t *testing.T) {
	s := start(t, setup{dir: workspace(t, map[string]string{
		"Παλιά Αγορά/agents/Joe.JSON": oliveShop,
		"broken/agents/Joe.JSON":      `{"role": "seller", "katalog": []}`,
	})})
	s.get(agorasPath).is(200, `"fault":`, `"id":"παλιά-αγορά"`)
	s.get(agorasPath+"/broken").refuses(409, agora.CodeBadConfig, "katalog")
	served := agorasPath + "/" + url.PathEscape("Παλιά Αγορά")
	s.get(served).is(200, `"simulated":false`, `"flow":`)
	s.post(served+"/reset", "").refuses(409, agora.CodeConflict, "real time")
}
