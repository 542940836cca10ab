package sequence

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// obtain returns the function's script: one that is kept, or a new one, which has then run on the cells.
// It holds the script's lock meanwhile, so that concurrent calls wait and then find it kept.
func (a *application) obtain(ctx context.Context) (script stored, ran bool, err error) {
	if err := checkInputs(a.instruction, len(a.values)); err != nil {
		return script, false, functionFailure{err}
	}
	id := digest(append(a.madeFrom(), a.scriptPath, a.promptPath)...)[:16]
	if a.Uses != nil {
		a.Uses(id)
	}
	place, prompt, err := a.placeOfScript(ctx, id)
	if err != nil {
		return script, false, err
	}
	unlock, err := a.Shelf.locks.Lock(ctx, "script "+place.key())
	if err != nil {
		return script, false, err
	}
	defer unlock()
	script, err = place.load(ctx, a.source())
	if err != nil || script.text != "" {
		return script, false, err
	}
	script, err = a.create(ctx, id, place, prompt)
	return script, true, err
}

func (a *application) source() source {
	return source{
		Instruction: a.instruction, Inputs: len(a.values), WithThinking: a.WithThinking, IsRelation: a.IsRelation,
	}
}

// madeFrom tells scripts apart. One without a location is for its inputs' types too, since
// on others it may be wrong without failing: twice "21" is "2121".
func (a *application) madeFrom() []any {
	made := []any{a.source(), a.Model, a.Preface != ""}
	if a.scriptPath != "" {
		return made
	}
	for i, types := range inputTypes(a.cells) {
		if i > 0 || a.Preface == "" {
			made = append(made, types)
		}
	}
	return made
}

// placeOfScript names a script without a location after all that it is made from. So it needs the prompt, if that has a
// file.
func (a *application) placeOfScript(ctx context.Context, id string) (p place, prompt string, err error) {
	if a.scriptPath != "" {
		return place{a.Folder, a.scriptPath}, "", nil
	}
	made := a.madeFrom()
	if a.promptPath != "" {
		prompt, err = a.prompt(ctx, id)
		made = append(made, prompt)
	} else if a.template.own {
		made = append(made, a.template.text)
	}
	return place{Folder{FS: os.DirFS(a.Cache), Dir: a.Cache}, digest(made...)[:32] + ".py"}, prompt, err
}

func (a *application) create(ctx context.Context, id string, place place, prompt string) (script stored, err error) {
	failureKey := place.key() + id
	if last, failed := a.Shelf.failures.Load(failureKey); failed && time.Since(last.(recentFailure).at) < a.Cooldown {
		return script, last.(recentFailure).functionFailure
	}
	err = place.checkWritable()
	if err == nil && prompt == "" {
		prompt, err = a.prompt(ctx, id)
	}
	if err == nil {
		script, err = a.write(ctx, id, prompt)
	}
	if err == nil {
		err = place.save(script, a.source())
	}
	if failure, failed := errors.AsType[functionFailure](err); failed && a.Cooldown > 0 {
		a.Shelf.failures.Store(failureKey, recentFailure{failure, time.Now()})
	}
	return script, err
}

type recentFailure struct {
	functionFailure
	at time.Time
}

// prompt returns the detailed prompt: its file's, or else a translation, which is saved there.
func (a *application) prompt(ctx context.Context, id string) (string, error) {
	if a.promptPath == "" {
		return a.translate(ctx, id)
	}
	place := place{a.Folder, a.promptPath}
	unlock, err := a.Shelf.locks.Lock(ctx, "prompt "+place.key())
	if err != nil {
		return "", err
	}
	defer unlock()
	prompt, err := place.load(ctx, a.source())
	if err != nil || prompt.text != "" {
		return prompt.text, err
	}
	err = place.checkWritable()
	if err == nil {
		prompt.text, err = a.translate(ctx, id)
	}
	if err == nil {
		err = place.save(prompt, a.source())
	}
	return prompt.text, err
}

func failure(format string, args ...any) error { return functionFailure{fmt.Errorf(format, args...)} }
