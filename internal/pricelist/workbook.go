package pricelist

import (
	"archive/zip"
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/sync/errgroup"
)

// openWorkbook reads the named sheet, or else the one visible sheet that has a header.
func openWorkbook(data []byte, o Options) (*table, *header, *Remark) {
	if failure := checkUnpackedSize(data); failure != nil {
		return nil, nil, failure
	}
	// With equal limits nothing goes to temporary files, so there is nothing to close.
	book, err := excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, nil, damaged(err)
	}
	sheet, failure := chooseSheet(book, o)
	if failure != nil {
		return nil, nil, failure
	}
	t, failure := readSheet(book, sheet)
	if failure != nil {
		return nil, nil, failure
	}
	h := findHeader(t, o.Columns)
	if h == nil {
		return nil, nil, noHeader(t, o.Columns)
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

func chooseSheet(book *excelize.File, o Options) (string, *Remark) {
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
	case len(all) > mostSheets:
		return "", remarkf(0, 0, `there are %d sheets: name one with "sheet" or --sheet`, len(all))
	}
	var priced []string
	likeliest, mostLabels := all[0], -1
	for _, name := range all {
		visible, _ := book.GetSheetVisible(name)
		top, err := readTexts(book, name, headerWithin)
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

func readSheet(book *excelize.File, sheet string) (*table, *Remark) {
	var t *table
	var l *layout
	var both errgroup.Group
	both.Go(func() (err error) {
		l, err = readLayout(book, sheet)
		return err
	})
	both.Go(func() (err error) {
		t, err = readTexts(book, sheet, maxRows+1)
		return err
	})
	if err := both.Wait(); err != nil {
		return nil, damaged(err)
	}
	return t, l.applyTo(t)
}

// readTexts returns the stored values of up to a number of rows that are not empty.
func readTexts(book *excelize.File, sheet string, most int) (*table, error) {
	t := &table{sheet: sheet}
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	for number := 1; len(t.rows) < most && rows.Next(); number++ {
		texts, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		if failure := t.add(row{number: number, texts: texts}); failure != nil {
			return nil, failure
		}
	}
	return t, rows.Close()
}
