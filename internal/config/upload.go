package config

import (
	"fmt"
	"regexp"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/pricelist"
)

// MaxUploadBytes bounds a price list that is kept within a seller's file.
const MaxUploadBytes = 32 << 20

// maxStoredAgentBytes leaves room in an agent's file for an upload that does not compress, in base64.
const maxStoredAgentBytes = jsonfile.MaxBytes + MaxUploadBytes*3/2

// Upload is a price list that is to be kept within its seller's file, so that it needs no folder.
type Upload struct {
	Data []byte
	// Columns are choices of the form KEY=HEADER.
	Columns        []string
	Sheet, Decimal string
	// Currency is that of the prices. If it is empty, the seller's stays.
	Currency string
}

// UploadDraft is an upload that has been read.
type UploadDraft struct {
	PriceList
	// SellerFile holds the price list, and Definition is what it defines, as far as it can be read.
	SellerFile []byte
	Definition *agent.Definition
	// Errors keep it from being saved. Remarks say what was left out or changed.
	Errors, Remarks []string
}

// NewSellerFile returns the text of a seller that has yet to get a catalog.
func NewSellerFile() []byte { return []byte("{\n  \"role\": \"seller\"\n}\n") }

// DraftUpload puts a price list into a seller's file in place of its catalog, and reads the result.
// What is wrong with the list is in the draft, and not an error.
func (w *Workspace) DraftUpload(a *Agora, name string, file []byte, u Upload) (*UploadDraft, error) {
	if len(u.Data) > MaxUploadBytes {
		return nil, fmt.Errorf("the price list is too large: the limit is %d MiB", MaxUploadBytes>>20)
	}
	columns, err := pricelist.ParseColumns("column", u.Columns)
	if err != nil {
		return nil, err
	}
	catalog := struct {
		Columns map[string]string `json:"columns,omitempty"`
		Sheet   string            `json:"sheet,omitempty"`
		Decimal string            `json:"decimal,omitempty"`
		Content string            `json:"content"`
	}{columns, u.Sheet, u.Decimal, packContent(u.Data)}
	settings := []jsonfile.Setting{{Path: []string{"catalog"}, Value: catalog}}
	if u.Currency != "" {
		settings = append(settings, jsonfile.Setting{Path: []string{"currency"}, Value: u.Currency})
	}
	file, err = jsonfile.Edit(file, settings...)
	if err != nil {
		return nil, fmt.Errorf("the file of %s: %w", name, err)
	}
	read, problems := w.checkAgent(a, name, file)
	if read.definition == nil {
		return nil, problems
	}
	return &UploadDraft{
		PriceList: *read.priceList, SellerFile: file, Definition: read.definition,
		Errors: plainMessages(problems), Remarks: plainMessages(read.priceList.Notes),
	}, nil
}

var flagAdvice = regexp.MustCompile(`" or --(?:column|currency|decimal|sheet)\b`)

// plainMessages leaves out the places in files and the flags, neither of which an upload has.
func plainMessages(problems Problems) []string {
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = flagAdvice.ReplaceAllString(problem.Message, `"`)
	}
	return messages
}
