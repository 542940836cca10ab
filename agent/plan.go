package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/market/action"
	"github.com/agora/agora/internal/mind/reply"
	"github.com/agora/agora/llm"
)

// maxActions is the most actions in one plan.
const maxActions = 200

const planFunction = "submit_plan"

var planShape = reply.Shape{Function: planFunction, List: "actions", ItemKey: "action", Extras: []string{"results"}}

// Plan is what an agent proposes to do next.
type Plan struct {
	// Actions are in the order in which they run.
	Actions []Proposal `json:"actions"`
	// Results is what the model claims to have got. It decides nothing.
	Results json.RawMessage `json:"results,omitempty"`
	// Obstacles is the built-in buyer's account of the goals that stay open if the mission ends after this plan.
	Obstacles string `json:"-"`
	// Passes says that the built-in buyer does nothing on purpose, until the flow allows what it has to do.
	Passes bool `json:"-"`
}

// Proposal is one action of a plan.
type Proposal struct {
	agora.Message
	// Fault says why the action is malformed. It is refused when its turn comes.
	Fault *agora.Error `json:"fault,omitempty"`
}

// String returns the plan as JSON.
func (p Plan) String() string {
	if p.Actions == nil {
		p.Actions = []Proposal{}
	}
	text, _ := compactJSON(p)
	return text
}

// ReadPlan reads a buyer's plan from a model's reply, with a note for each
// repair. An error says why the reply is unusable, in words meant for the model.
func ReadPlan(result llm.Result, rules agora.Rules) (plan Plan, repairs []string, err error) {
	return View{Rules: rules}.ReadPlan(result)
}

// ReadPlan is like the function of that name, and also takes a BID if the view has an auction.
func (v View) ReadPlan(result llm.Result) (plan Plan, repairs []string, err error) {
	allowed := action.Names[agora.Action](v.actionTable(), action.Buyer)
	actions, reading, err := readActions(result)
	if err != nil {
		return plan, reading.Repairs, err
	}
	plan.Results = reading.Extras["results"]
	for _, action := range actions {
		message, err := decodeAction(action, v.Rules, allowed)
		proposal := Proposal{Message: message}
		if err != nil {
			proposal.Fault = &agora.Error{Code: agora.CodeOf(err), Text: err.Error()}
		}
		plan.Actions = append(plan.Actions, proposal)
	}
	// An action without a number stays behind the one before it.
	for i := range plan.Actions {
		if action := &plan.Actions[i]; action.OrderNo == 0 && i > 0 {
			action.OrderNo = plan.Actions[i-1].OrderNo
		}
	}
	slices.SortStableFunc(plan.Actions, func(a, b Proposal) int { return cmp.Compare(a.OrderNo, b.OrderNo) })
	// The market tells plans apart by their first action.
	for i := range plan.Actions {
		plan.Actions[i].OrderNo = i + 1
	}
	return plan, reading.Repairs, nil
}

type actionFields map[string]json.RawMessage

func readActions(result llm.Result) (actions []actionFields, reading reply.Reading, err error) {
	reading, err = reply.Read(result, planShape)
	if err != nil {
		return nil, reading, err
	}
	if len(reading.Items) > maxActions {
		return nil, reading, fmt.Errorf("the plan has %d actions: the limit is %d", len(reading.Items), maxActions)
	}
	for i, item := range reading.Items {
		var written actionFields
		if json.Unmarshal(item, &written) != nil {
			return nil, reading, fmt.Errorf("action %d is not a JSON object", i+1)
		}
		if results := written["results"]; results != nil && len(written) == 1 {
			reading.Extras = map[string]json.RawMessage{"results": results}
			reading.Repairs = append(reading.Repairs, "took the results out of the list of actions")
			continue
		}
		action, repairs := written.tidy()
		actions = append(actions, action)
		for _, repair := range repairs {
			if !slices.Contains(reading.Repairs, repair) {
				reading.Repairs = append(reading.Repairs, repair)
			}
		}
	}
	return actions, reading, nil
}

// actionKeys are those that a model may write.
var actionKeys = func() []string {
	keys := []string{"orderNo", "action", "targetAgent", "topic"}
	// A listing, its terms and a price list are the market's to make for a hosted seller.
	listed := []action.Field{
		action.Description, action.Catalog, action.Prices,
		action.Currency, action.LeadTime, action.MinTotal, action.Shipping, action.After,
	}
	for _, entry := range withBidding {
		for _, field := range entry.Fields {
			if !slices.Contains(listed, field) {
				keys = append(keys, string(field))
			}
		}
	}
	return keys
}()

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// tidy keeps the keys that an action may have, and corrects their spelling.
func (written actionFields) tidy() (action actionFields, repairs []string) {
	action = actionFields{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		bare := withoutSeparators.Replace(key)
		i := slices.IndexFunc(actionKeys, func(known string) bool { return strings.EqualFold(known, bare) })
		if i < 0 || actionKeys[i] != key && written[actionKeys[i]] != nil {
			continue
		}
		action[actionKeys[i]] = written[key]
		if actionKeys[i] != key {
			repairs = append(repairs, fmt.Sprintf("read the key %q as %q", key, actionKeys[i]))
		}
	}
	if name := string(action["action"]); name != strings.ToUpper(name) && name != "null" {
		repairs = append(repairs, "wrote an action in capitals")
	}
	if strings.HasPrefix(string(action["orderNo"]), `"`) {
		repairs = append(repairs, "read a quoted orderNo as a number")
	}
	return action, repairs
}

func decodeAction(action actionFields, rules agora.Rules, allowed []agora.Action) (agora.Message, error) {
	data, err := json.Marshal(action)
	if err != nil {
		return agora.Message{}, err
	}
	return rules.DecodeMessage(withoutDetails(data, rules), allowed)
}
