package sequence

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/internal/wording"
)

// function is an instruction that can be applied. Its script is written when it is first needed.
type function struct {
	instruction            string
	scriptPath, promptPath string
}

// makeFunctions (MFP) makes one function for each distinct instruction and location.
func (r *run) makeFunctions(ctx context.Context) (string, error) {
	r.functions.Shape = r.functionShape
	made, users := map[function]*function{}, map[string]map[string]bool{}
	for _, at := range r.functionShape.Positions() {
		f := function{r.instructions.At(at), r.scripts.At(at), r.prompts.At(at)}
		if made[f] == nil {
			made[f] = &f
		}
		r.functions.Cells = append(r.functions.Cells, made[f])
		for _, location := range []string{f.scriptPath, f.promptPath} {
			if users[location] == nil {
				users[location] = map[string]bool{}
			}
			users[location][f.instruction] = true
		}
	}
	if len(made) > maxInstructions {
		return "", invalid("instructions: there are %d different ones: the limit is %d", len(made), maxInstructions)
	}
	for _, f := range made {
		if f.scriptPath != "" && strings.EqualFold(f.scriptPath, f.promptPath) {
			return "", invalid("values: %s and %s are the same file", scriptLocation, promptLocation)
		}
		scriptPath := r.fileFor(ctx, f, f.scriptPath, len(users[f.scriptPath]))
		f.scriptPath, f.promptPath = scriptPath, r.fileFor(ctx, f, f.promptPath, len(users[f.promptPath]))
	}
	return fmt.Sprintf("%s for %s", wording.Count(len(made), "function"),
		wording.Count(len(r.functions.Cells), "instruction")), nil
}

// fileFor gives an instruction a file of its own, beside a location that several were given.
// One that has a file keeps it, in whatever company it comes.
func (r *run) fileFor(ctx context.Context, f *function, location string, users int) string {
	if location == "" || (place{r.Folder, location}).isFor(ctx, f.instruction) {
		return location
	}
	extension := path.Ext(location)
	own := strings.TrimSuffix(location, extension) + "." + digest(f.instruction)[:12] + extension
	if _, err := fs.Stat(r.Folder.FS, own); err != nil && users == 1 {
		return location
	}
	return own
}

// inputMention also matches what comes before a count in a regular expression, such as \d{3}, which is none.
var inputMention = regexp.MustCompile(`(\\\w|[\])])?\{([1-9]\d{0,2})\}`)

// checkInputs keeps a model from writing a script that could never run.
func checkInputs(instruction string, inputs int) error {
	for _, mention := range inputMention.FindAllStringSubmatch(instruction, -1) {
		if n, _ := strconv.Atoi(mention[2]); mention[1] == "" && n > inputs {
			return fmt.Errorf("the instruction names %s, but there %s", mention[0], howMany(inputs))
		}
	}
	return nil
}

func (f *function) describe(s stored) agent.Script {
	return agent.Script{Instruction: f.instruction, Code: s.text, Thinking: s.thinking, Location: f.scriptPath}
}

func digest(parts ...any) string {
	text, _ := json.Marshal(parts) // only strings and flags
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
