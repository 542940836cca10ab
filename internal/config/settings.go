package config

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/jsonfile"
)

// Settings are the keys of a buyer's file that a person sets in a form.
type Settings struct {
	Task string `json:"task,omitempty"`
	// TaskElsewhere says that the task is read from a file or a URL.
	TaskElsewhere bool          `json:"taskElsewhere,omitempty"`
	Model         string        `json:"model,omitempty"`
	Budget        *agora.Budget `json:"budget,omitempty"`
	Deadline      time.Time     `json:"deadline,omitzero"`
	Goals         []agora.Goal  `json:"goals,omitempty"`
	// ApprovalLimit is the total above which a person is asked. Approval is a condition of any other form.
	ApprovalLimit *agora.Money `json:"approvalLimit,omitempty"`
	Approval      string       `json:"approval,omitempty"`
	// OtherKeys are the file's other keys.
	OtherKeys []string `json:"otherKeys,omitempty"`
}

var (
	settingsKeys = []string{"role", "task", "model", "budget", "deadline", "goals", "approval"}
	plainLimit   = regexp.MustCompile(`^\s*\$total\s*>\s*(\d+(?:\.\d+)?)\s*$`)
)

// ReadSettings returns what a buyer's file says. It leaves out what is wrong, so that a form can put that right.
func (w *Workspace) ReadSettings(a *Agora, name string, file []byte) (Settings, error) {
	var problems Problems
	f := w.readAgent(a, name, parse(name+extension, file, &problems))
	d := f.definition
	if d == nil {
		return Settings{}, agora.Errorf(agora.CodeBadConfig, "%v", problems.sorted())
	}
	if d.Role != agent.Buyer {
		return Settings{}, agora.Errorf(agora.CodeWrongRole, "%s is not a buyer", name)
	}
	s := Settings{
		Task: d.Task.Text, TaskElsewhere: d.Task.File+d.Task.URL != "", Model: d.Model,
		Budget: d.Mandate.Budget, Deadline: d.Mandate.Deadline, Goals: d.Mandate.Goals, Approval: d.Mandate.Approval,
		OtherKeys: slices.DeleteFunc(f.present(agentKeys...), func(key string) bool {
			return slices.Contains(settingsKeys, key)
		}),
	}
	if parts := plainLimit.FindStringSubmatch(s.Approval); parts != nil {
		limit, err := a.Rules.Currency.ParseJSON([]byte(parts[1]))
		if err == nil {
			s.ApprovalLimit, s.Approval = &limit, ""
		}
	}
	return s, nil
}

// AgentFile returns what the file of an agent holds now.
func (a *Agora) AgentFile(name string) ([]byte, error) {
	var problems Problems
	dir, _ := list(a.Folder, ".", a.Name, &problems).find(agentsDir)
	dir = cmp.Or(dir, agentsDir)
	for _, file := range list(a.Folder, dir, dir, &problems).names {
		if !isJSON(file) || agora.ID(norm.NFC.String(stem(file))) != agora.ID(name) {
			continue
		}
		data, err := readLimited(a.Folder, path.Join(dir, file), jsonfile.MaxBytes)
		if err == nil {
			return data, nil
		}
	}
	return nil, agora.Errorf(agora.CodeBadConfig, "the file of %s can no longer be read: put it back, or reload", name)
}
