package httpapi

import (
	"encoding/binary"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/agora/agora/agora"
)

func TestAgentIsAddedReplacedAndRemoved(t *testing.T) {
	s := start(t, setup{})
	nikos := heraklion + "/agents/Nikos"
	s.do(http.MethodPut, nikos, oliveShop).is(201, `"name":"Nikos"`, `"price":"1.25"`)
	s.do(http.MethodPut, nikos, strings.Replace(oliveShop, "1.25", "2", 1)).is(200)
	s.get(nikos).is(200, `"price":"2.00"`, `"source":"rest"`)
	s.do(http.MethodPut, heraklion+"/agents/Ann", `{"budget": "unlimited", "goals": [{"item": "green olives"}]}`).is(201)
	s.post(heraklion+"/conversations/Ann/run?wait=true", "").is(200, `"spent":"2.00"`, `"budget":"unlimited"`)
	s.do(http.MethodDelete, nikos, "").is(204)
	s.get(nikos).refuses(404, agora.CodeUnknownAgent, "Nikos")
	s.do(http.MethodDelete, nikos, "").refuses(404, agora.CodeUnknownAgent, "Nikos")
}

func TestAgentFileIsTakenAsPeopleSaveIt(t *testing.T) {
	s := start(t, setup{})
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+oliveShop)))
	must(t, err)
	for name, file := range map[string]string{
		"comments": "// By the harbour.\r\n" + strings.Replace(oliveShop, "]", ",]", 1),
		"bom":      "\uFEFF" + oliveShop,
		"utf-16":   string(wide),
	} {
		for i, contentType := range []string{"", jsonType, "application/x-www-form-urlencoded", "text/plain; charset=utf-16", "multipart/form-data"} {
			path := heraklion + "/agents/" + name + strings.Repeat("_", i)
			s.do(http.MethodPut, path, file, "Content-Type", contentType).is(201, `"price":"1.25"`)
		}
	}
}

func TestBadAgentFileChangesNothing(t *testing.T) {
	s := start(t, setup{})
	joe := heraklion + "/agents/Joe"
	before := s.get(joe).body
	s.do(http.MethodPut, joe, "").refuses(400, agora.CodeInvalid, "body is required")
	s.do(http.MethodPut, joe, `{"role": "seller", "katalog": []}`).refuses(422, agora.CodeInvalid, "catalog")
	s.do(http.MethodPut, joe, strings.Replace(oliveShop, "1.25$", "-1", 1)).refuses(422, agora.CodeInvalid, "negative")
	s.do(http.MethodPut, joe, strings.Repeat("[", 100_000)).refuses(422, agora.CodeInvalid, "nested too deeply")
	equal(t, "Joe", s.get(joe).body, before)
}

func TestEncodedNames(t *testing.T) {
	s := start(t, setup{})
	agents := heraklion + "/agents/"
	s.do(http.MethodPut, agents+url.PathEscape("Κυρά Μαρία"), oliveShop).is(201)
	for _, spelling := range []string{"Κυρά Μαρία", "κυρά-μαρία", "Κυρα\u0301 Μαρι\u0301α"} {
		s.get(agents+url.PathEscape(spelling)).is(200, `"name":"Κυρά Μαρία"`)
		s.get(agents+strings.ToLower(url.PathEscape(spelling))).is(200, `"name":"Κυρά Μαρία"`)
	}
	s.get(agents+"%58eno%73").is(200, `"name":"Xenos"`)
}

func TestBadNamesAreDecodedOnceAndRefused(t *testing.T) {
	s := start(t, setup{})
	for encoded, cause := range map[string]string{
		"..%2Fx": `"../x"`, "..": `".."`, "%2E%2E": `".."`, "a%5Cb": `holds '\\'`, "a+b": `"a+b"`, "a%00": `"a\x00"`, "a%FF": `"a\xff"`,
		"..%252Fx": `"..%2Fx"`, "%2558enos": `"%58enos"`, "%2558eno%73": `"%58enos"`,
		"%20Xenos": "space", strings.Repeat("x", 65): "too long",
	} {
		s.do(http.MethodPut, heraklion+"/agents/"+encoded, oliveShop).refuses(422, agora.CodeInvalid, cause)
		s.post(heraklion+"/conversations/"+encoded, "").refuses(422, agora.CodeInvalid, cause)
		s.do(http.MethodDelete, heraklion+"/conversations/"+encoded, "").refuses(422, agora.CodeInvalid, cause)
		s.get(agorasPath+"/"+encoded+"/events").refuses(422, agora.CodeInvalid, cause)
	}
}

func TestAPutWarnsOfGoalsThatNoSellerLists(t *testing.T) {
	s := start(t, setup{})
	warnings := func(a answer) []string { return decode[struct{ Warnings []string }](a).Warnings }
	const zoe = heraklion + "/agents/Zoe"
	misspelt := s.do("PUT", zoe, `{"budget": 5, "goals": ["blak olives", "red bull"]}`).is(201, "black olives")
	equal(t, "warnings", len(warnings(misspelt)), 1)
	equal(t, "warnings of a GET", len(warnings(s.get(zoe).is(200))), 0)
	equal(t, "warnings", len(warnings(s.do("PUT", zoe, `{"budget": 5, "goals": ["red bull"]}`).is(200))), 0)
}
