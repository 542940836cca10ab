package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/pricelist"
	"github.com/agora/agora/internal/wording"
)

type importCatalogCommand struct {
	File     string   `arg:"" help:"A price list: CSV, TSV, XLSX or a Shopify product export."`
	Agora    string   `required:"" placeholder:"AGORA" help:"The agora. It is created if it does not exist."`
	Seller   string   `required:"" placeholder:"NAME" help:"The seller. If it exists, only its catalog is replaced."`
	Column   []string `sep:"none" placeholder:"KEY=HEADER" help:"Say which column has a field, such as item=productName. Repeatable."`
	Currency string   `placeholder:"CODE" help:"The currency of the prices. A new agora also uses it."`
	Sheet    string   `placeholder:"NAME" help:"The sheet to read, if a workbook has several price lists."`
	Decimal  string   `placeholder:"MARK" help:"The decimal mark (a point or a comma), if the file's numbers are ambiguous."`
}

func (c *importCatalogCommand) Run(in *invocation) error {
	request, err := c.request()
	if err != nil {
		return usageError{err}
	}
	workspace, err := config.Load(in.dir, "")
	if err != nil {
		return usageError{err}
	}
	draft, err := workspace.DraftImport(request)
	if err != nil {
		return usagef("nothing was imported:\n%w", err)
	}
	if err := in.keepExamples(c.Agora); err != nil {
		return err
	}
	if err := draft.WriteTo(in.dir); err != nil {
		return err
	}
	printImport(in, draft)
	return nil
}

func (c *importCatalogCommand) request() (i config.CatalogImport, err error) {
	i = config.CatalogImport{Agora: c.Agora, Seller: c.Seller, Source: c.File, Sheet: c.Sheet, Decimal: c.Decimal}
	if err := agora.CheckName(c.Agora); err != nil {
		return i, fmt.Errorf("--agora: %w", err)
	}
	if err := agora.CheckName(c.Seller); err != nil {
		return i, fmt.Errorf("--seller: %w", err)
	}
	if c.Decimal != "" && c.Decimal != "." && c.Decimal != "," {
		return i, errors.New(`--decimal must be "." or ","`)
	}
	if c.Currency != "" {
		currency, err := agora.ParseCurrency(c.Currency)
		if err != nil {
			return i, fmt.Errorf("--currency: %w", err)
		}
		i.Currency = currency.String()
	}
	i.Columns, err = pricelist.ParseColumns("--column", c.Column)
	if err != nil {
		return i, err
	}
	i.Data, err = readPriceList(c.File)
	return i, err
}

// readPriceList stops one byte past the limit, which is enough for the file to be refused.
func readPriceList(name string) ([]byte, error) {
	if err := config.CheckPriceListName(name); err != nil {
		return nil, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, wording.Cause(err))
	}
	data, err := io.ReadAll(io.LimitReader(file, pricelist.MaxBytes+1))
	return data, errors.Join(err, file.Close())
}

func printImport(in *invocation, d *config.Draft) {
	folder := filepath.Join(in.dir, "configurations", d.Agora)
	if d.NewAgora {
		in.print("Created the agora %s.", d.Agora)
	}
	in.print("%s at %s: %s", d.Seller, d.Agora, describePriceList(d.PriceList))
	var read, unread []string
	for _, c := range d.Columns {
		read = append(read, fmt.Sprintf("%s from %q", c.Key, wording.Shorten(c.Header, 60)))
	}
	for _, header := range d.Unread[:min(len(d.Unread), 40)] {
		unread = append(unread, strconv.Quote(wording.Shorten(header, 60)))
	}
	if !d.Shopify {
		in.print("Read: %s", strings.Join(read, ", "))
	}
	if !d.Shopify && len(unread) > 0 {
		in.print("Not read: %s", strings.Join(unread, ", "))
	}
	for _, note := range d.Notes {
		in.print("%s", note)
	}
	if d.Inline {
		in.print("The price list replaces the lines that were in the seller's file.")
	}
	in.print("Wrote %s and %s", filepath.Join(folder, d.File), filepath.Join(folder, d.SellerFile))
}

func describePriceList(l config.PriceList) string {
	text := fmt.Sprintf("%s from %s", wording.Count(l.Lines, "line"), l.File)
	if l.Sheet != "" {
		text += fmt.Sprintf(", sheet %q", l.Sheet)
	}
	if l.Shopify {
		text += ", a Shopify export"
	}
	if l.LeftOut > 0 {
		text += fmt.Sprintf("; %s left out", wording.Count(l.LeftOut, "row"))
	}
	return text
}
