package sequence

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"strings"

	"github.com/agora/agora/agora"
)

//go:embed prompts/*.txt
var builtinPrompts embed.FS

// template is a translation prompt.
type template struct {
	text string
	// own says that the agora has replaced the built-in one.
	own bool
}

// plan (IWI) reads the sequence, and chooses its translation prompt.
func (r *run) plan(ctx context.Context) (detail string, err error) {
	r.parsed, err = parse(r.Sequence)
	if err != nil {
		return "", err
	}
	name := templateName(r.WithThinking, r.IsRelation)
	text, err := readText(ctx, r.Folder.FS, "prompts/"+name)
	r.template.own = err == nil
	if errors.Is(err, fs.ErrNotExist) {
		text, err = readText(ctx, builtinPrompts, "prompts/"+name)
	}
	if err != nil {
		return "", agora.Errorf(agora.CodeBadConfig, "the translation prompt cannot be read: %v", err)
	}
	r.template.text = text
	if r.template.own {
		name = "the agora's own " + name
	}
	return "translate with " + name, nil
}

func templateName(thinking, relation bool) string {
	name := "imperative_python_"
	if relation {
		name += "relation_"
	}
	if thinking {
		name += "thinking_"
	}
	return name + "translate.txt"
}

// fill makes one pass, so that an instruction's own braces stay as they are.
func (t template) fill(instruction, inputs string) string {
	text := t.text
	if !strings.Contains(text, "{instruction}") {
		text += "\n\n{instruction}"
	}
	return strings.NewReplacer("{instruction}", instruction, "{inputs}", inputs).Replace(text)
}
