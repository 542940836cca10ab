package web_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/testing/worktest"
)

// choose gives the page's file field a file, as its dialog would.
func (p tab) choose(name, content string) {
	p.t.Helper()
	const decoded = `Uint8Array.from(atob("%s"), letter => letter.charCodeAt(0))`
	p.chooseBytes(name, fmt.Sprintf(decoded, base64.StdEncoding.EncodeToString([]byte(content))))
}

// chooseBytes takes a script that makes the content.
func (p tab) chooseBytes(name, script string) {
	p.t.Helper()
	p.until(`(field => {
		if (!field) return false;
		const chosen = new DataTransfer();
		chosen.items.add(new File([`+script+`], %s));
		field.files = chosen.files;
		return field.dispatchEvent(new Event("change", {bubbles: true}));
	})(document.querySelector("[type=file]"))`, name)
}

// workbook has a price list on each sheet.
func workbook(t *testing.T, sheets ...string) string {
	book := excelize.NewFile()
	for _, sheet := range sheets {
		_, err := book.NewSheet(sheet)
		must(t, err)
		must(t, book.SetSheetRow(sheet, "A1", &[]any{"item", "price"}))
		must(t, book.SetSheetRow(sheet, "A2", &[]any{sheet + " figs", 1.5}))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

func TestAPriceListIsPreviewedAndSaved(t *testing.T) {
	const list = "Winter prices\nBezeichnung;Preis;ab 100 Stück;Lager\nObst;;;\n" +
		"black olives;0,25;0,20;40\n<b>figs</b>;1,20;;\nSumme;1,45;;\n"
	s := serve(t, worktest.Heraklion(t).Dir)
	p := s.open(heraklion)
	p.press("Upload a price list")
	p.chooseBytes("huge.csv", fmt.Sprintf("new Uint8Array(%d)", config.MaxUploadBytes+1))
	p.shows("[role=alert]", "huge.csv is larger than 32 MiB")

	p.choose("Müller (2025).csv", list)
	p.shows("main", "Choose which column has the item", "This adds the seller Müller 2025")
	p.shows("button[aria-disabled=true]", "Add the seller")
	p.accessible("upload-columns")
	p.press("Use these columns")
	p.shows("[aria-label='2 rows left out']", `row 3: "Obst" is left out: it has no price`, "a row of totals")
	p.set("[aria-label='Read ab 100 Stück as']", "price from 100")
	p.shows(".lines tr", "black olives", "$0.20 from 100", "unlimited", "$0.25")
	p.set("[aria-label='Read Lager as']", "stock")
	p.shows(".lines tr", "black olives", "40$0.25")
	p.shows(".lines tr", "<b>figs</b>")
	p.accessible("upload-preview")
	p.press("Add the seller")
	p.shows("h1", "Müller 2025")
	p.shows(".wares", "black olives", "40 in stock")

	p.visit(heraklion + "/price-list")
	p.choose("new.csv", "item,price\nfeta,£4\n")
	p.shows("[role=alert]", "row 2, column B", "is in £")
	p.fill("[name=seller]", "xenos")
	p.shows("[role=alert]", "Xenos is a buyer")
	p.fill("[name=seller]", "moe")
	p.choose("shop.csv", "Handle,Title,Status,Variant Price\nfeta,Feta,active,4.00\nhat,Hat,draft,9.00\n")
	p.shows("main", "Shopify export", "its status is draft", "the 1 line of Moe", "the seller's file is ignored")
	p.look("upload-shopify")
	p.press("Replace the catalog")
	p.shows(".wares", "Feta", "$4.00")

	p.visit(heraklion + "/price-list")
	s.outage(func() {
		p.choose("Orchard.xlsx", workbook(t, "Summer", "Winter"))
		p.shows("main [role=alert]", "cannot be reached")
	})
	p.set("[name=sheet]", "Winter")
	p.shows(".lines tr", "Winter figs", "$1.50")
	p.press("Add the seller")
	p.shows(".wares", "Winter figs")

	p.signInWith(s.token(access.Viewer))
	p.visit(heraklion)
	p.shows("[aria-label=Sellers]", "Feta")
	p.lacks(`a[href$="/price-list"], a[href$="/connect"]`)
}
