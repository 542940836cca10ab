package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxInstruction = 256 << 10
	fetchTimeout   = 10 * time.Second
)

// Instruction is a part of a prompt and where it comes from. At most one of
// Text, File, URL and Func is set.
type Instruction struct {
	Text string `json:"text,omitempty"`
	// File is a slash-separated path inside the agora's folder, read at each step.
	File string `json:"file,omitempty"`
	// URL is fetched at each step.
	URL string `json:"url,omitempty"`
	// Func is called at each step. It may call Inject itself, and must not change the state.
	Func func(context.Context, State) (string, error) `json:"-"`
	// InjectState says whether placeholders are filled in. Left nil, they are in
	// Text and File and are not in URL and Func.
	InjectState *bool `json:"injectState,omitempty"`
	// Origin says where the instruction was written, for errors.
	Origin string `json:"origin,omitempty"`
}

// IsZero reports whether there is no instruction.
func (i Instruction) IsZero() bool {
	return i.Text == "" && i.File == "" && i.URL == "" && i.Func == nil
}

// Injected reports whether the instruction's placeholders are filled in.
func (i Instruction) Injected() bool {
	if i.InjectState != nil {
		return *i.InjectState
	}
	return i.URL == "" && i.Func == nil
}

// Resolve returns the instruction's text for one step.
func (i Instruction) Resolve(ctx context.Context, state State) (string, error) {
	text, err := i.source(ctx, state)
	if err == nil && i.Injected() {
		text, err = Inject(text, state)
		if err != nil && i.File != "" {
			err = fmt.Errorf("%s: %w", i.File, err)
		}
	}
	if err != nil && i.Origin != "" {
		err = fmt.Errorf("%s: %w", i.Origin, err)
	}
	return text, err
}

func (i Instruction) source(ctx context.Context, state State) (string, error) {
	switch {
	case i.Func != nil:
		return i.Func(ctx, state)
	case i.URL != "":
		return fetch(ctx, i.URL)
	case i.File != "":
		return readText(state.Folder, i.File)
	}
	return i.Text, nil
}

func readText(folder fs.FS, name string) (string, error) {
	if folder == nil {
		return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readLimited(file, name)
}

func fetch(ctx context.Context, address string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", errors.New("the instruction's url is malformed")
	}
	// A password or a query may be a secret, and errors are written to files.
	shown := request.URL.Scheme + "://" + request.URL.Host + request.URL.Path
	response, err := http.DefaultClient.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		if wrapped.Timeout() {
			return "", fmt.Errorf("fetching %s: no answer within the limit of %s", shown, fetchTimeout)
		}
		err = wrapped.Err
	}
	if err != nil {
		return "", fmt.Errorf("fetching %s: %w", shown, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("fetching %s: %s", shown, response.Status)
	}
	return readLimited(response.Body, shown)
}

func readLimited(source io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxInstruction+1))
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	}
	if len(data) > maxInstruction {
		return "", fmt.Errorf("%s is too large: the limit is %d KiB", name, maxInstruction>>10)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
