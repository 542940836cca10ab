package executor

import (
	"bytes"
	"context"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/exact"
	"github.com/agora/agora/internal/market/exchange"
	"github.com/agora/agora/internal/market/roster"
)

// SettingsChanges are a buyer's task, model, budget, deadline, approval limit and goals as a person has typed them.
// One that is nil stays as it is, and one that is empty is removed.
type SettingsChanges = config.SettingsChanges

// BuyerSettings are the parts of a buyer's file that [Executor.SaveSettings] can change.
type BuyerSettings struct {
	Name string `json:"name"`
	config.Settings
	// HasFile says that the workspace has a file of the buyer, and Overridden that it was put or deleted since.
	HasFile    bool `json:"hasFile"`
	Overridden bool `json:"overridden"`
	// Removed says that only the file is left.
	Removed bool `json:"removed,omitempty"`
	// Refusal says why the caller may not save the buyer as it stands.
	Refusal string `json:"refusal,omitempty"`
}

// SettingsCheck is what would be read from some changes.
type SettingsCheck struct {
	// Read holds the amounts, the deadline and the goals, as far as they can be read.
	Read     config.Settings       `json:"read"`
	Problems []config.FieldProblem `json:"problems"`
	Advice   []GoalAdvice          `json:"advice"`
}

// GoalAdvice is what the directory has to say of one item of the goals.
type GoalAdvice struct {
	// Field is a path such as "goals.0.anyOf.1".
	Field string `json:"field"`
	// Unlisted says why nothing on sale would count. It is empty for an item that is listed.
	Unlisted string `json:"unlisted,omitempty"`
	// Suggestions are listed goods with a near name, or the variants of a listed item.
	Suggestions []agora.Goal `json:"suggestions,omitempty"`
}

// SaveOptions say how [Executor.SaveSettings] treats a buyer's file.
type SaveOptions struct {
	// New adds a buyer. It refuses a name that is taken, unless by this very buyer, so that it is safe to repeat.
	New bool
	// Vet, if it is set, sees the whole file before that is read, and may refuse it.
	Vet func(file []byte) error
}

// Settings returns those of a buyer, also of a deleted one whose file is still there.
// vet may be nil, and is otherwise the [SaveOptions.Vet] with which the caller would save them.
func (e *Executor) Settings(
	ctx context.Context, agentName, agoraName string, vet func(file []byte) error,
) (s BuyerSettings, err error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return s, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		id := agora.ID(agentName)
		name, file, err := fileOf(t, agentName)
		if err != nil {
			return err
		}
		s = BuyerSettings{
			Name: name, HasFile: t.Roster.File(id) != nil, Overridden: t.Roster.Overridden(id),
			Removed: t.Roster.ByID(id) == nil,
		}
		if refusal := refusalToSave(ctx, name, file, vet); refusal != nil {
			s.Refusal = refusal.Error()
		}
		s.Settings, err = m.Exchange().Workspace.ReadSettings(t.Config, name, file)
		return err
	})
	return s, err
}

func refusalToSave(ctx context.Context, name string, file []byte, vet func([]byte) error) (err error) {
	if vet != nil {
		err = vet(file)
	}
	if owner := access.RequestIn(ctx).Owner; err == nil && owner != "" {
		_, err = config.OwnersBuyer(file, name, owner)
	}
	return err
}

// fileOf returns what was put for an agent, or else its file. Its refusal names no other agent, as an owner may get it.
func fileOf(t *exchange.Turn, agentName string) (name string, file []byte, err error) {
	id := agora.ID(agentName)
	member, put, own := t.Roster.ByID(id), t.Roster.PutFile(id), t.Roster.File(id)
	switch {
	case member != nil && put != nil:
		return member.Name, put, nil
	case member != nil && member.Source == roster.FromRegister:
		return "", nil, agora.Errorf(agora.CodeWrongRole, "%s is not a buyer", member.Name)
	case own == nil:
		return "", nil, agora.Errorf(agora.CodeUnknownAgent,
			"there is no buyer %q on the agora %s", agentName, t.Config.Name)
	}
	file, err = t.Config.AgentFile(own.Name)
	return own.Name, file, err
}

// CheckSettings reads changes as SaveSettings would, and looks up their goals in the directory. It stores nothing.
func (e *Executor) CheckSettings(
	ctx context.Context, agoraName string, changes SettingsChanges,
) (SettingsCheck, error) {
	check := SettingsCheck{Problems: []config.FieldProblem{}, Advice: []GoalAdvice{}}
	m, err := e.market(agoraName)
	if err != nil {
		return check, err
	}
	err = m.Read(ctx, func(t *exchange.Turn) error {
		read, problems := t.Config.CheckChanges(changes, t.Now)
		check.Read, check.Problems = read, append(check.Problems, problems...)
		for _, advice := range exact.Advise(read.Goals, t.Roster.Directory()) {
			reported := GoalAdvice{Field: "goals." + advice.Path, Unlisted: advice.Unlisted}
			for _, item := range advice.Suggestions {
				reported.Suggestions = append(reported.Suggestions, agora.Goal{Item: item.Item, Variant: item.Variant})
			}
			check.Advice = append(check.Advice, reported)
		}
		return nil
	})
	return check, err
}

// SaveSettings is [Executor.PutAgent] with the buyer's present file, in which only some settings are changed.
// Unlike PutAgent, it refuses a deadline that has passed. A conversation that has begun keeps its own mandate.
func (e *Executor) SaveSettings(
	ctx context.Context, agentName, agoraName string, changes SettingsChanges, how SaveOptions,
) (Agent, error) {
	m, err := e.marketOf(agentName, agoraName)
	if err != nil {
		return Agent{}, err
	}
	var file, before []byte
	err = m.Read(ctx, func(t *exchange.Turn) (err error) {
		before = t.Roster.PutFile(agora.ID(agentName))
		if !how.New {
			agentName, file, err = fileOf(t, agentName)
			if err != nil {
				return err
			}
			if _, err := m.Exchange().Workspace.ReadSettings(t.Config, agentName, file); err != nil {
				return err
			}
		}
		file, err = t.Config.ApplyChanges(file, changes, t.Now)
		return err
	})
	if err == nil && how.Vet != nil {
		err = how.Vet(file)
	}
	if err != nil {
		return Agent{}, err
	}
	saved, _, err := e.putAgent(ctx, agentName, agoraName, file, func(t *exchange.Turn, file []byte) error {
		switch put := t.Roster.PutFile(agora.ID(agentName)); {
		case bytes.Equal(put, file):
			return nil
		case how.New:
			return checkNameIsFree(t, agentName)
		case !bytes.Equal(put, before):
			return agora.Errorf(agora.CodeConflict, "%s was changed at the same moment: save again", agentName)
		}
		return nil
	})
	return saved, err
}

func checkNameIsFree(t *exchange.Turn, name string) error {
	id := agora.ID(name)
	if member := t.Roster.ByID(id); member != nil {
		return agora.Errorf(agora.CodeNameTaken, "name: there is already an agent named %s", member.Name)
	}
	// The new buyer would go on with that mission, under its goals and its budget.
	if c := t.Conversations.Stored(id); c != nil {
		return agora.Errorf(agora.CodeNameTaken,
			"name: a removed agent named %s has left a conversation: clear that first", c.Agent)
	}
	return nil
}
