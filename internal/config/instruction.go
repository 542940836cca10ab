package config

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/jsonfile"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/internal/wording"
)

const (
	maxInstruction = 256 << 10 // as for a file or URL
	artifactPrefix = "artifact."
	artifactsDir   = "artifacts"
)

// readInstruction also returns the variables that its placeholders use.
func (a *Agora) readInstruction(v value) (agent.Instruction, []use) {
	if v.isBlank() {
		return agent.Instruction{}, nil
	}
	instruction, source := readInstructionKeys(v)
	instruction.Origin = v.origin()
	text := instruction.Text
	if instruction.File != "" {
		text = a.readInstructionFile(source, instruction.File)
	}
	if len(instruction.Text) > maxInstruction {
		source.fail("the text is too large: the limit is %d KiB", maxInstruction>>10)
	} else if instruction.Injected() {
		return instruction, a.placeholders(source, text, instruction.File)
	}
	return instruction, nil
}

// readInstructionKeys also returns the value that holds the text, file or URL.
func readInstructionKeys(v value) (instruction agent.Instruction, source value) {
	if v.is(jsonfile.String) {
		return agent.Instruction{Text: v.node.Text}, v
	}
	if !v.is(jsonfile.Object) {
		v.wrongKind(`text, or an object with "text", "file" or "url"`)
		return instruction, v
	}
	o, _ := v.object("text", "file", "url", "injectState")
	if inject, ok := o.get("injectState").flag(); ok {
		instruction.InjectState = &inject
	}
	sources := o.present("text", "file", "url")
	if len(sources) != 1 {
		v.fail(`an instruction has exactly one of "text", "file" and "url"`)
		return instruction, v
	}
	instruction.Text, _ = o.get("text").text()
	instruction.File, instruction.URL = readLocalPath(o.get("file"), "prompts/buyer.md"), readURL(o.get("url"))
	source = o.get(sources[0])
	source.label = v.label
	return instruction, source
}

func readLocalPath(v value, example string) string {
	written, ok := v.text()
	if !ok {
		return ""
	}
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	switch {
	case !fs.ValidPath(name) || name == "." || strings.Contains(name, ":"):
		v.fail(`%s is not a path inside the agora's folder, such as %q`, quote(written), example)
	case slices.ContainsFunc(strings.Split(name, "/"), isClutter):
		v.fail("%s is a hidden or backup file, and those are never read", quote(written))
	default:
		return name
	}
	return ""
}

// readURL does not repeat a bad URL, which may hold a secret.
func readURL(v value) string {
	written, ok := v.text()
	if !ok {
		return ""
	}
	written = strings.TrimSpace(written)
	if u, err := url.Parse(written); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		v.fail("this is not an http or https URL")
	}
	return written
}

// readInstructionFile reads a file just as each step will.
func (a *Agora) readInstructionFile(at value, name string) string {
	verbatim := agent.Instruction{File: name, InjectState: new(false)}
	text, err := verbatim.Resolve(context.Background(), agent.State{Folder: a.Folder})
	if errors.Is(err, fs.ErrNotExist) {
		at.fail("there is no file %s in the agora's folder%s", quote(name), spell.Hint(name, a.filesBeside(name)))
	} else if err != nil {
		at.fail("the file %s cannot be read: %v", quote(name), wording.Cause(err))
	}
	return text
}

func (a *Agora) filesBeside(name string) (files []string) {
	// Without the folder there is merely no hint.
	entries, _ := fs.ReadDir(a.Folder, path.Dir(name))
	for _, entry := range entries {
		files = append(files, path.Join(path.Dir(name), entry.Name()))
	}
	return files
}

// placeholders checks the artifacts that a text names and returns its variables.
func (a *Agora) placeholders(at value, text, file string) (uses []use) {
	keys := agent.Placeholders(text)
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		u := use{name: key, at: at, placeholder: true, file: file}
		if artifact, ok := strings.CutPrefix(key, artifactPrefix); ok {
			u.at.label += ": " + u.String()
			a.readInstructionFile(u.at, artifactsDir+"/"+artifact)
			continue
		}
		u.name, _, _ = strings.Cut(key, ".")
		uses = append(uses, u)
	}
	return uses
}
