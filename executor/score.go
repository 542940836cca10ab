package executor

import (
	"context"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/lab/score"
	"github.com/agora/agora/internal/market/exchange"
)

// Score says how well an agora has served its buyers: their Welfare, the Optimum at list prices, the Share
// of it that they got, and each one's part in Utilities.
type Score = score.Score

// Score scores the buyers that have a conversation, as they stand at one moment. It holds up no change.
func (e *Executor) Score(ctx context.Context, agoraName string) (Score, error) {
	m, err := e.market(agoraName)
	if err != nil {
		return Score{}, err
	}
	// One at a time, so that callers who poll cannot take every processor from the market.
	unlock, err := e.calls.Lock(ctx, "/score")
	if err != nil {
		return Score{}, err
	}
	defer unlock()
	var market config.Agora
	var buyers []File
	var seed int64
	err = m.Read(ctx, func(t *exchange.Turn) error {
		market, buyers = config.Agora{Rules: t.Rules, Agents: soundAgents(t)}, buyersFiles(t)
		market.Auctions, seed = t.Config.Auctions, t.Seed
		return nil
	})
	if err != nil {
		return Score{}, err
	}
	return score.Of(&market, buyers).WithHarm(&market, seed, buyers), nil
}

// soundAgents includes those that were put over REST.
func soundAgents(t *exchange.Turn) (agents []*agent.Definition) {
	for _, member := range t.Roster.Members() {
		if member.Err == nil {
			agents = append(agents, member.Definition)
		}
	}
	return agents
}

func buyersFiles(t *exchange.Turn) []File {
	files := t.Periods.Past()
	for _, member := range t.Roster.Members() {
		c := t.Conversations.Stored(agora.ID(member.Name))
		if c != nil && c.Role == agent.Buyer {
			files = append(files, File{Summary: c.Summary(), Conversation: allEntries(t, c)})
		}
	}
	return files
}
