package accounting

import (
	"encoding/csv"
	"io"

	"github.com/agora/agora/internal/wording"
)

// byteOrderMark tells Excel that the file is in UTF-8.
const byteOrderMark = "\uFEFF"

// WriteCSV writes the export as it reads it, in constant memory. It writes nothing before the first pages are read.
func (e Export) WriteCSV(w io.Writer) error {
	s, err := e.open()
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	if err := out.Write(header); err != nil {
		return err
	}
	err = s.each(func(cells []string) error {
		for i, cell := range cells {
			if kinds[header[i]] == textCell {
				cells[i] = wording.Inert(cell)
			}
		}
		return out.Write(cells)
	})
	if err != nil {
		return err
	}
	out.Flush()
	return out.Error()
}
