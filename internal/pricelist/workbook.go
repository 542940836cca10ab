package pricelist

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// workbook is an XLSX file. excelize unpacks it, and reads its styles and its list of sheets.
type workbook struct {
	*excelize.File
	texts func() (sharedTexts, error)
}

// openWorkbook reads the named sheet, or else the one visible sheet that has a header.
func openWorkbook(data []byte, o Options) (*table, *header, *Remark) {
	if failure := checkUnpackedSize(data); failure != nil {
		return nil, nil, failure
	}
	// With equal limits nothing goes to temporary files, so there is nothing to close.
	file, err := excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, nil, damaged(err)
	}
	book := &workbook{File: file}
	book.texts = sync.OnceValues(func() (sharedTexts, error) {
		return readSharedTexts(book.decoderOf(book.part("xl/sharedStrings.xml")))
	})
	sheet, failure := book.chooseSheet(o)
	if failure != nil {
		return &table{sheets: book.GetSheetList()}, nil, failure
	}
	t, failure := book.readSheet(sheet)
	if failure != nil {
		return nil, nil, failure
	}
	t.sheets = book.GetSheetList()
	h := findHeader(t, o.Columns)
	if h == nil {
		return t, nil, noHeader(t, o.Columns)
	}
	return t, h, nil
}

// checkUnpackedSize can trust the sizes that an archive states, since archive/zip reads no further than those.
func checkUnpackedSize(data []byte) *Remark {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, maxUnpacked+1)
	}
	if size > maxUnpacked {
		return remarkf(0, 0, "the workbook is too large: the limit is %d MiB when unpacked", maxUnpacked>>20)
	}
	return nil
}

func damaged(err error) *Remark {
	if failure, ok := errors.AsType[*Remark](err); ok {
		return failure
	}
	return remarkf(0, 0, "this is not an .xlsx workbook, or it is damaged (%v): save it again as .xlsx or CSV", err)
}

func (book *workbook) chooseSheet(o Options) (string, *Remark) {
	const mostSheets = 200
	all := book.GetSheetList()
	switch {
	case len(all) == 0:
		return "", damaged(errors.New("it has no sheet"))
	case o.Sheet != "":
		i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(tidy(name), tidy(o.Sheet)) })
		if i < 0 {
			return "", remarkf(0, 0, "there is no sheet %s: the sheets are %s", quote(o.Sheet), quoteAll(all))
		}
		return all[i], nil
	case len(all) == 1:
		return all[0], nil
	case len(all) > mostSheets:
		return "", remarkf(0, 0, `there are %d sheets: name one with "sheet" or --sheet`, len(all))
	}
	var priced []string
	likeliest, mostLabels := all[0], -1
	for _, name := range all {
		visible, _ := book.GetSheetVisible(name)
		top, err := book.readTop(name)
		if !visible || err != nil || len(top.rows) == 0 {
			continue // a chart's sheet has no rows to read
		}
		if findHeader(top, o.Columns) != nil {
			priced = append(priced, name)
		}
		if labels := len(likeliestHeader(top).labels()); labels > mostLabels {
			likeliest, mostLabels = name, labels
		}
	}
	switch len(priced) {
	case 0:
		return likeliest, nil
	case 1:
		return priced[0], nil
	}
	return "", remarkf(0, 0, `the sheets %s each hold a price list: name one with "sheet" or --sheet`, quoteAll(priced))
}

// readSheet returns all rows of a sheet that are not empty.
func (book *workbook) readSheet(name string) (*table, *Remark) {
	sheet, err := book.openSheet(name)
	if err != nil {
		return nil, damaged(err)
	}
	// The shared texts are about as much XML again, so they are read meanwhile.
	var reading sync.WaitGroup
	reading.Go(func() { _, _ = book.texts() }) // tableOf gets the result
	rows := slices.Collect(sheet.rows)
	reading.Wait()
	t, err := book.tableOf(name, slices.Values(rows), maxRows+1)
	if err := cmp.Or(sheet.err, err); err != nil {
		return nil, damaged(err)
	}
	return t, t.spreadMerged(sheet.merged)
}

// readTop returns the rows of a sheet in which its header may be.
func (book *workbook) readTop(name string) (*table, error) {
	sheet, err := book.openSheet(name)
	if err != nil {
		return nil, err
	}
	return book.tableOf(name, sheet.rows, headerWithin)
}

// tableOf keeps up to a number of a sheet's rows that are not empty.
func (book *workbook) tableOf(sheet string, rows iter.Seq[row], most int) (*table, error) {
	texts, err := book.texts()
	if err != nil {
		return nil, err
	}
	t := &table{sheet: sheet}
	for r := range rows {
		if err := texts.fillIn(r); err != nil {
			return nil, err
		}
		if failure := t.add(r); failure != nil {
			return nil, failure
		}
		if len(t.rows) == most {
			break
		}
	}
	return t, nil
}

func (book *workbook) openSheet(name string) (*sheetReader, error) {
	source, err := book.sheetSource(name)
	if err != nil {
		return nil, err
	}
	return &sheetReader{decoder: book.decoderOf(source), formats: newFormats(book.File)}, nil
}

func (book *workbook) decoderOf(source []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(source))
	decoder.CharsetReader = book.CharsetReader
	return decoder
}

// part returns a file of the archive, or nil.
func (book *workbook) part(name string) []byte {
	stored, _ := book.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}

// sheetSource returns a sheet's XML, which the workbook's relationships name.
func (book *workbook) sheetSource(sheet string) ([]byte, error) {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(book.part("xl/_rels/workbook.xml.rels"), &links); err != nil {
		return nil, err
	}
	for _, s := range book.WorkBook.Sheets.Sheet {
		if s.Name != sheet {
			continue
		}
		for _, link := range links.All {
			name, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
			if !absolute {
				name = path.Join("xl", name)
			}
			if source := book.part(name); link.ID == s.ID && source != nil {
				return source, nil
			}
		}
	}
	return nil, errors.New("a sheet is missing")
}
