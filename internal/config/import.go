package config

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/pricelist"
)

// CatalogImport is a price list that is to become a seller's catalog.
// What it leaves empty stays as the seller's file has it.
type CatalogImport struct {
	Agora, Seller string
	// Source is the file's path, and Data its content.
	Source string
	Data   []byte
	// Columns maps keys to headers.
	Columns        map[string]string
	Sheet, Decimal string
	// Currency is that of the prices. A new agora takes it for its own.
	Currency string
}

// Draft is an import that has been checked, and of which nothing is written yet.
type Draft struct {
	PriceList
	// Agora is the name of its folder, and SellerFile a path in that.
	Agora, SellerFile string
	NewAgora          bool
	// Inline says that the price list replaces lines in the seller's file.
	Inline bool

	files Files // by their paths in the agora's folder
}

// DraftImport reads the price list with the seller's file as it would be. Its error is Problems if either is invalid.
func (w *Workspace) DraftImport(i CatalogImport) (*Draft, error) {
	d := &Draft{files: Files{}}
	a, err := d.openAgora(w, i)
	if err != nil {
		return nil, err
	}
	name, text, err := d.openSeller(a, i.Seller)
	if err != nil {
		return nil, err
	}
	listFile := a.placeFor(i, name)
	settings := []jsonfile.Setting{{Path: []string{"catalog", "file"}, Value: listFile}}
	set := func(given bool, value any, path ...string) {
		if given {
			settings = append(settings, jsonfile.Setting{Path: path, Value: value})
		}
	}
	set(len(i.Columns) > 0, i.Columns, "catalog", "columns")
	set(i.Sheet != "", i.Sheet, "catalog", "sheet")
	set(i.Decimal != "", i.Decimal, "catalog", "decimal")
	set(i.Currency != "" && !d.NewAgora, i.Currency, "currency")
	text, err = jsonfile.Edit(text, settings...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.shown(d.SellerFile), err)
	}
	d.files[listFile], d.files[d.SellerFile] = i.Data, text
	a.unwritten = d.files

	var problems Problems
	a.checkAgentName(name, d.shown(d.SellerFile), &problems)
	d.PriceList = *w.readAgent(a, name, parse(d.shown(d.SellerFile), text, &problems)).priceList
	for _, all := range []Problems{problems, d.Notes} {
		for n := range all {
			if all[n].File == d.shown(listFile) {
				all[n].File = i.Source
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems.sorted()
	}
	return d, nil
}

func (d *Draft) shown(file string) string { return path.Join(configurationsDir, d.Agora, file) }

// openAgora returns a copy of the agora, or a new one.
func (d *Draft) openAgora(w *Workspace, i CatalogImport) (*Agora, error) {
	if a, ok := w.Agora(i.Agora); ok {
		if a.unread.currency {
			return nil, a.Problems
		}
		d.Agora = a.Name
		return new(*a), nil
	}
	d.Agora, d.NewAgora = i.Agora, true
	a := &Agora{Name: i.Agora, Rules: agora.DefaultRules(i.Agora), Folder: confined(filepath.Join(w.dir, i.Agora))}
	currency, err := agora.ParseCurrency(cmp.Or(i.Currency, a.Rules.Currency.String()))
	if err != nil {
		return nil, err
	}
	a.Rules.Currency = currency
	return a, d.files.SetJSON(agoraFile, map[string]string{"currency": currency.String()})
}

// openSeller returns the seller's name as it is spelt and the text of its file, which need not exist yet.
func (d *Draft) openSeller(a *Agora, name string) (spelt string, text []byte, err error) {
	ignored := new(Problems) // a folder that is not there has no seller
	dir, _ := list(a.Folder, ".", "", ignored).find(agentsDir)
	dir = cmp.Or(dir, agentsDir)
	files := list(a.Folder, dir, "", ignored).names
	nth := slices.IndexFunc(files, func(file string) bool {
		return isJSON(file) && agora.ID(stem(file)) == agora.ID(name)
	})
	if nth < 0 {
		d.SellerFile = path.Join(dir, name+extension)
		return name, NewSellerFile(), nil
	}
	d.SellerFile = path.Join(dir, files[nth])
	text, err = readLimited(a.Folder, d.SellerFile, jsonfile.MaxBytes)
	if err != nil {
		return "", nil, err
	}
	var problems Problems
	root := parse(d.shown(d.SellerFile), text, &problems)
	if len(problems) > 0 {
		return "", nil, problems
	}
	d.Inline = slices.ContainsFunc(root.node.Members, func(m jsonfile.Member) bool {
		return m.Key.Text == "catalog" && len(m.Value.Items) > 0
	})
	return norm.NFC.String(stem(files[nth])), text, nil
}

// placeFor returns a name for the price list in the agora's folder. It keeps the file's own,
// unless another file has that, as the exports of two shops often do.
func (a *Agora) placeFor(i CatalogImport, seller string) string {
	base := filepath.Base(i.Source)
	if isClutter(base) || strings.ContainsAny(base, `:\`) {
		base = "prices" + path.Ext(base)
	}
	isFree := func(name string) bool {
		var own, others bool
		for _, l := range a.PriceLists {
			own = own || l.File == name && l.Seller == seller
			others = others || strings.EqualFold(l.File, name) && l.Seller != seller
		}
		there, err := readLimited(a.Folder, name, pricelist.MaxBytes)
		return !others && (own || err != nil && !a.hasFile(name) || err == nil && bytes.Equal(there, i.Data))
	}
	name := base
	for n := 1; !isFree(name); n++ {
		name = fmt.Sprintf("%s-%s", agora.ID(seller), base)
		if n > 1 {
			name = fmt.Sprintf("%s-%d-%s", agora.ID(seller), n, base)
		}
	}
	return name
}

func (a *Agora) hasFile(name string) bool {
	_, err := fs.Stat(a.Folder, name)
	return err == nil
}

// WriteTo writes the files into a workspace, which must have a configurations folder. All are written under
// hidden names and then renamed, so that a full disk changes nothing and a reload never reads half a file.
func (d *Draft) WriteTo(dir string) (err error) {
	folder := filepath.Join(dir, configurationsDir, d.Agora)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	names := []string{d.File, d.SellerFile}
	if d.NewAgora {
		names = slices.Insert(names, 0, agoraFile)
	}
	var hidden []string
	defer func() {
		for _, name := range hidden {
			_ = root.Remove(name) // it is gone once it is renamed
		}
	}()
	for n, name := range names {
		hidden = append(hidden, path.Join(path.Dir(name), ".import-"+rand.Text()))
		err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(hidden[n], d.files[name], 0o644))
		if err != nil {
			return err
		}
	}
	for n, name := range names {
		if err := root.Rename(hidden[n], name); err != nil {
			return err
		}
	}
	return nil
}
