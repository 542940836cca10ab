package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/pricelist"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

// priceListExtensions keep a seller that is put over REST from having other files quoted in its problems.
var priceListExtensions = []string{".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}

// PriceList says how a seller's catalog was read from a file.
type PriceList struct {
	Seller string
	// File is a path in the agora's folder, and empty for a list within the seller's file.
	File    string
	Sheet   string
	Shopify bool
	// Columns are those that were read, and Unread has the headers of the others.
	Columns        []pricelist.Column
	Unread         []string
	Lines, LeftOut int
	// Notes say what was left out or changed. They are not problems.
	Notes   Problems
	Outline pricelist.Outline
}

// readPriceList reads a catalog that is given as {"file": …} or {"content": …}. A file wins, as after an import.
func (f agentFile) readPriceList(v value) {
	var data []byte
	var options pricelist.Options
	read := v.readsCleanly(func() {
		o, _ := v.object("file", "content", "columns", "sheet", "decimal")
		options = pricelist.Options{
			Currency: f.agora.Rules.Currency, Columns: readColumns(o.get("columns")),
			Sheet: o.get("sheet").optionalLine(), Decimal: o.get("decimal").choice("decimal mark", ".", ","),
		}
		if o.has("content") && !o.has("file") {
			data = readContent(o.get("content"))
			return
		}
		f.priceList.Seller, f.priceList.File = f.definition.Name, readLocalPath(o.require("file"), "prices.csv")
		if f.priceList.File != "" {
			data = f.agora.readPriceListFile(o.get("file"), f.priceList.File)
		}
	})
	if !read || data == nil || f.agora.unread.currency {
		return
	}
	list := pricelist.Read(data, options)
	f.known = memo{}
	s := sheet{agentFile: f, list: list, shown: path.Join(configurationsDir, f.agora.Name, f.priceList.File)}
	if f.priceList.File == "" {
		s.shown = f.definition.Name + "'s price list"
	}
	s.readLines()
	*f.priceList = PriceList{
		Seller: f.definition.Name, File: f.priceList.File, Sheet: list.Sheet, Shopify: list.Shopify,
		Columns: list.Columns, Unread: list.Unread, Lines: len(f.definition.Shop.Catalog), LeftOut: list.LeftOut,
		Notes: s.problemsOf(list.Notes, 3), Outline: list.Outline,
	}
	if len(list.Errors) == 0 && f.priceList.Lines == 0 {
		list.Errors = append(list.Notes, pricelist.Remark{Message: "the file has nothing that can be sold"})
	}
	*f.problems = append(*f.problems, s.problemsOf(list.Errors, 1)...)
}

func readColumns(v value) map[string]string {
	columns := map[string]string{}
	for _, m := range v.members() {
		key := pricelist.Key(m.name)
		_, repeated := columns[key]
		switch {
		case key == "":
			m.key.fail("unknown key %s%s", quote(m.name), advise(m.name, append(pricelist.Keys(), "price from 100")))
		case repeated:
			m.key.fail("the key %s is repeated", quote(key))
		case m.value.given():
			columns[key], _ = m.value.text()
		}
	}
	return columns
}

// readPriceListFile returns nil if the file cannot be read.
func (a *Agora) readPriceListFile(at value, name string) []byte {
	if !at.check(CheckPriceListName(name)) {
		return nil
	}
	if data, ok := a.unwritten[name]; ok {
		return data
	}
	data, err := readLimited(a.Folder, name, pricelist.MaxBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		at.fail("there is no file %s in the agora's folder%s", quote(name), spell.Hint(name, a.filesBeside(name)))
	case err != nil:
		at.fail("the file %s cannot be read: %v", quote(name), wording.Cause(err))
	default:
		return data
	}
	return nil
}

// CheckPriceListName refuses a file that is of no kind which can hold a price list.
func CheckPriceListName(name string) error {
	if !slices.Contains(priceListExtensions, strings.ToLower(path.Ext(name))) {
		return fmt.Errorf("%s cannot be read as a price list: save it as .csv, .tsv or .xlsx", quote(path.Base(name)))
	}
	return nil
}

// sheet puts the lines of a price list through the checks of an inline catalog.
type sheet struct {
	agentFile
	list *pricelist.List
	// shown is the file's path in problems.
	shown string
}

func (s sheet) readLines() {
	catalog := s.newCatalog("in row", len(s.list.Lines))
	var problems Problems
	line := object{value: value{file: s.shown, problems: &problems}}
	for _, row := range s.list.Lines {
		problems = problems[:0]
		line.fill(row)
		catalog.add(line)
		if len(problems) > 0 && s.list.Shopify {
			s.list.LeftOut++
			s.list.Notes = append(s.list.Notes, pricelist.Remark{
				Row: row.Row, Column: problems[0].Column,
				Message: quote(row.Get("item")) + " is left out: " + problems[0].Message,
			})
			continue
		}
		for _, problem := range problems {
			remark := pricelist.Remark{Row: row.Row, Column: problem.Column, Message: problem.Message}
			s.list.Errors = append(s.list.Errors, remark)
		}
	}
}

// numberKeys are given as JSON numbers, so that no cell is taken for an expression.
var numberKeys = []string{"price", "floor", "quantity", "stock", "minOrder", "from"}

// fill makes the object a line of a price list, with rows and columns for positions.
func (o *object) fill(line pricelist.Line) {
	o.fields = o.fields[:0]
	node := func(kind jsonfile.Kind, column int) *jsonfile.Node {
		return &jsonfile.Node{Position: jsonfile.Position{Line: line.Row, Column: column}, Kind: kind}
	}
	scalar := func(key, text string, column int) *jsonfile.Node {
		n := node(jsonfile.String, column)
		n.Text = text
		if slices.Contains(numberKeys, key) {
			n.Kind = jsonfile.Number
		}
		return n
	}
	set := func(key string, n *jsonfile.Node) { o.set(field{name: key, label: key, value: n}) }
	addTo := func(key string, entry *jsonfile.Node) {
		if !o.has(key) {
			set(key, node(jsonfile.List, entry.Column))
		}
		list := o.get(key).node
		list.Items = append(list.Items, entry)
	}
	o.node = node(jsonfile.Object, 0)
	for _, v := range line.Values {
		if v.Key == "aliases" {
			addTo(v.Key, scalar(v.Key, v.Text, v.Column))
		} else {
			set(v.Key, scalar(v.Key, v.Text, v.Column))
		}
	}
	for _, tier := range line.Tiers {
		entry := node(jsonfile.Object, tier.Column)
		entry.Members = []jsonfile.Member{
			{Key: scalar("", "from", tier.Column), Value: scalar("from", tier.From, tier.Column)},
			{Key: scalar("", "price", tier.Column), Value: scalar("price", tier.Price, tier.Column)},
		}
		addTo("tiers", entry)
	}
}

// problemsOf summarises remarks, and starts each with its place as a spreadsheet shows it.
func (s sheet) problemsOf(remarks []pricelist.Remark, keptOfEachKind int) (problems Problems) {
	for _, r := range remarks {
		problems = append(problems, Problem{s.shown, r.Row, r.Column, r.Message})
	}
	problems = problems.summarised(keptOfEachKind, "row")
	for i, f := range problems {
		remark := pricelist.Remark{Row: f.Line, Column: f.Column, Message: f.Message}
		problems[i] = Problem{s.shown, max(f.Line, 1), max(f.Column, 1), remark.Error()}
	}
	return problems
}
