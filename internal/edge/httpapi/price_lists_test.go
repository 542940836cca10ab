package httpapi

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	nikosCatalog = heraklion + "/agents/Nikos/catalog"
	nikosPreview = nikosCatalog + "/preview"
)

func TestAPriceListIsPreviewedAndThenKeptInTheDatabase(t *testing.T) {
	const list = "Product name;Unit cost;Colour\nFruit;;\nblack olives;0,25;black\nfigs;1,20;green\nTotal;1,45;\n"
	const columns = "?column=item%3DProduct+name&column=price%3DUnit+cost"
	with := setup{dir: t.TempDir()}
	s := start(t, with)
	s.post(nikosPreview, list).is(200, `"needsColumns":true`, `"lines":0`,
		`{"header":"Product name","guess":"item","example":"Fruit"}`, `{"header":"Colour","example":"black"}`)
	s.do(http.MethodPut, nikosCatalog, list).refuses(422, agora.CodeInvalid, "no column is named item or price")
	s.post(nikosPreview+columns, list).is(200, `"lines":2`, `"leftOut":2`, `"key":"price"`, `"price":"0.25"`,
		`row 2: \"Fruit\" is left out: it has no price`, `row 5: \"Total\" is left out`)
	s.get(heraklion + "/agents/Nikos").is(404)

	s.do(http.MethodPut, nikosCatalog+columns, list).is(201, `"name":"Nikos"`, `"item":"figs"`)
	s.stop()
	s = start(t, with)
	s.post(xenos+"/run?wait=true", "").is(200, `"spent":"18.50"`)
	s.post(heraklion+"/agents/nikos/catalog/preview", "item,price\nfigs,2\n").is(200, `"seller":"Nikos","replaces":2`)
	_, err := os.Stat(filepath.Join(with.dir, "configurations"))
	equal(t, "no file was written", os.IsNotExist(err), true)
}

func TestAPriceListLeavesASellersOtherKeys(t *testing.T) {
	s := start(t, setup{dir: worktest.New(t, worktest.Files{
		"fair/agora.JSON":      `{"rates": {"EUR": 2}}`,
		"fair/agents/Ada.JSON": `{"tags": ["dry"], "shipping": {"fee": 3}, "catalog": [{"item": "fig", "price": 1}]}`,
		"fair/agents/Bo.JSON":  `{"budget": 5, "goals": ["fig"]}`,
		"fair/agents/Cy.JSON":  `{"role": "seller", "remote": true}`,
	}).Dir})
	const agents, list = "/v1/agoras/fair/agents/", "item,price\ndate,€4\n"
	s.post(agents+"ada/catalog/preview", list).is(200, `"hasFile":true`, `name the right one with \"currency\""`)
	s.do(http.MethodPut, agents+"ada/catalog?currency=EUR", list).is(200, `"dry"`, `"fee":"3.00"`, `"item":"date"`)
	s.post(agents+"ada/catalog/preview", list).is(200, `"currency":"EUR"`, `"price":"4.00"`)
	s.do(http.MethodDelete, agents+"ada/override", "").is(204)
	s.get(agents+"ada/catalog").is(200, `"item":"fig"`)

	s.do(http.MethodPut, agents+"Bo/catalog", list).refuses(409, agora.CodeWrongRole, "Bo is a buyer")
	s.do(http.MethodPut, agents+"Cy/catalog", list).refuses(409, agora.CodeWrongRole, "Cy is remote")
	s.do(http.MethodPut, agents+"market/catalog", list).refuses(422, agora.CodeInvalid, "belongs to the market")
	s.post(agents+"Di/catalog/preview?column=prize%3DCost", list).refuses(422, agora.CodeInvalid, `"price"`)
	// On an open server, these keys in a JSON body would ask for a token.
	s.post(agents+"Di/catalog/preview", `{"file": "a.csv"}`).is(200, `"errors"`)
	s.do(http.MethodPut, agents+"Di", `{"catalog": {"content": "a,b"}}`).refuses(422, agora.CodeInvalid, "base64")
}

func TestThePreviewOfAWorkbookNamesItsSheets(t *testing.T) {
	book := excelize.NewFile()
	for _, sheet := range []string{"Sheet1", "Winter"} {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetSheetRow(sheet, "A1", &[]any{"item", "price"}))
		must(t, book.SetSheetRow(sheet, "A2", &[]any{sheet + " figs", 1.5}))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	s := start(t, setup{})
	s.post(nikosPreview, content.String()).is(200, `"sheets":["Sheet1","Winter"]`, `"errors"`)
	s.do(http.MethodPut, nikosCatalog+"?sheet=winter", content.String()).is(201, `"Winter figs"`)
}

func TestAPriceListHasItsOwnSizeLimit(t *testing.T) {
	with := setup{dir: t.TempDir()}
	s := start(t, with)
	// Descriptions that do not compress make the seller's file larger than one on disk may be.
	list, noise := []byte("item,price,notes\n"), make([]byte, 2000)
	random := rand.NewChaCha8([32]byte{})
	for n := 0; len(list) < jsonfile.MaxBytes*5/4; n++ {
		_, _ = random.Read(noise)
		list = fmt.Appendf(list, "fig %d,1,%s\n", n, base64.StdEncoding.EncodeToString(noise))
	}
	s.do(http.MethodPut, nikosCatalog, string(list)).is(201)
	s.stop()
	s = start(t, with)
	s.get(nikosCatalog).is(200, `"item":"fig 0"`)

	s.post(nikosPreview, strings.Repeat("x", config.MaxUploadBytes+1)).refuses(413, agora.CodeTooLarge, "32 MiB")
	s.do(http.MethodPut, heraklion+"/agents/catalog", string(list[:1<<20+1])).refuses(413, agora.CodeTooLarge, "1 MiB")
}
