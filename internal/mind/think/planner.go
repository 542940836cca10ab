package think

import (
	"context"
	"fmt"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/engine"
	"github.com/agora/agora/internal/mind/reading"
	"github.com/agora/agora/llm"
)

// readAndShop is Plan for a buyer whose model only reads its task, and for whom the built-in buyer then shops.
func (m Mind) readAndShop(
	ctx context.Context, view agent.View, prompt llm.Prompt, directory *agora.Directory,
) (engine.Evaluated, error) {
	if !reading.IsDue(view.Mandate) {
		m.Model = agent.Builtin
		return m.Plan(ctx, reading.ShoppersView(view), prompt, directory)
	}
	read, evaluation, err := m.Read(ctx, reading.Briefing{
		Task: prompt.Task, Rules: view.Rules, Directory: directory, Search: m.Search, Now: view.Now,
		NeedsBudget: view.Mandate.Budget == nil, Problem: view.Problem,
	})
	mandate := view.Mandate
	mandate.Reading = &read
	return engine.Evaluated{Evaluation: &evaluation, Mandate: &mandate}, err
}

// Read has the model read a task, in one call. If the evaluation has a Problem, the model is to be asked again.
func (m Mind) Read(ctx context.Context, briefing reading.Briefing) (agent.Reading, engine.Evaluation, error) {
	reader, err := reading.New(briefing)
	if err != nil {
		return agent.Reading{}, engine.Evaluation{}, err
	}
	var read agent.Reading
	evaluation, err := m.ask(ctx, reader.Request, func(reply llm.Result) (repairs []string, err error) {
		read, repairs, err = reader.Read(reply)
		return repairs, err
	})
	evaluation.Purpose = "goals"
	return read, evaluation, err
}

// ReadWhole reads a task outside any conversation. It asks again as often as a conversation would.
func (m Mind) ReadWhole(ctx context.Context, briefing reading.Briefing) (agent.Reading, engine.Usage, error) {
	var books engine.Conversation
	for range engine.MaxUnusable {
		read, evaluation, err := m.Read(ctx, briefing)
		if err != nil {
			return agent.Reading{}, books.Usage, err
		}
		books.AccountAll([]engine.Entry{{Evaluation: &evaluation}})
		if evaluation.Problem == "" {
			return read, books.Usage, nil
		}
		briefing.Problem = evaluation.Problem
	}
	return agent.Reading{}, books.Usage, fmt.Errorf(
		"the model gave %d unusable replies in a row; the last: %s", engine.MaxUnusable, briefing.Problem)
}
