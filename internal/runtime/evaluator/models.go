package evaluator

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/mind/think"
	"github.com/agora/agora/internal/runtime/metrics"
	"github.com/agora/agora/internal/spell"
	"github.com/agora/agora/llm"
)

// Call is one request to a model. It has the fields of executor.ModelCall.
type Call struct {
	Agora, Agent string
	Model        string
	Request      llm.Request
	Job          string
}

// ModelOptions say how models are called.
type ModelOptions struct {
	// Intercept, if set, stands between the caller and the real call, which is next.
	Intercept func(ctx context.Context, call Call, next func(context.Context) (llm.Result, error)) (llm.Result, error)
	// Lockstep says that buyers take their steps in rounds.
	Lockstep bool
	Metrics  *metrics.Metrics
	Logger   *slog.Logger
}

// Models are a workspace's models, by the names of their configurations.
type Models struct {
	options ModelOptions
	// byName is replaced whole by Update.
	byName atomic.Pointer[map[string]openModel]
	// withoutModel admits the buyers that need none.
	withoutModel *admission
}

type openModel struct {
	*llm.Model
	given     llm.Config
	admission *admission
}

// OpenModels checks the configurations, and calls no model.
func OpenModels(configs map[string]llm.Config, options ModelOptions) (*Models, error) {
	ms := &Models{options: options}
	if options.Lockstep {
		ms.withoutModel = newRoundAdmission(0)
	}
	ms.byName.Store(&map[string]openModel{})
	return ms, ms.Update(configs)
}

// Update adds and replaces models, all or none. One that is left out stays, since a conversation may still use it.
// The caller must not run two at once.
func (ms *Models) Update(configs map[string]llm.Config) error {
	old := ms.all()
	updated := maps.Clone(old)
	for name, config := range configs {
		if known, found := old[name]; found && reflect.DeepEqual(known.given, config) {
			continue
		}
		model, err := llm.New(config)
		if err != nil {
			return agora.Errorf(agora.CodeBadConfig, "the model %s: %v", name, err)
		}
		opened := openModel{Model: model, given: config, admission: newAdmission(model.Config().MaxInFlight)}
		if ms.options.Lockstep {
			opened.admission = newRoundAdmission(model.Config().MaxInFlight)
		}
		updated[name] = opened
	}
	ms.byName.Store(&updated)
	for name, model := range old {
		if updated[name].Model != model.Model {
			model.Close() // its calls in flight go on
		}
	}
	return nil
}

func (ms *Models) all() map[string]openModel { return *ms.byName.Load() }

func (ms *Models) admissionTo(name string) *admission {
	return cmp.Or(ms.all()[name].admission, ms.withoutModel)
}

// Close ends the models' idle connections.
func (ms *Models) Close() {
	for _, model := range ms.all() {
		model.Close()
	}
}

// Names returns the models' names in order.
func (ms *Models) Names() []string { return slices.Sorted(maps.Keys(ms.all())) }

// Find returns the model with a name.
func (ms *Models) Find(name string) (*llm.Model, error) {
	if model, ok := ms.all()[name]; ok {
		return model.Model, nil
	}
	if name == agent.Builtin {
		return nil, agora.Errorf(agora.CodeUnknownModel,
			"%q is a set of rules and reads no prompt: name a model from models.JSON", name)
	}
	return nil, agora.Errorf(agora.CodeUnknownModel, "models.JSON has no usable model %q%s",
		name, spell.Hint(name, ms.Names()))
}

// mind returns a mind without tools, whose calls are like the given one but for their requests.
func (ms *Models) mind(like Call) think.Mind {
	evaluate := func(ctx context.Context, model *llm.Model, request llm.Request) (llm.Result, error) {
		call := like
		call.Request = request
		return ms.Ask(ctx, model, call)
	}
	return think.Mind{Model: like.Model, Find: ms.Find, Evaluate: evaluate}
}

// Ask makes one call, through the interceptor if there is one.
func (ms *Models) Ask(ctx context.Context, model *llm.Model, call Call) (_ llm.Result, err error) {
	next := func(ctx context.Context) (llm.Result, error) {
		began := time.Now()
		result, err := model.Evaluate(ctx, call.Request)
		if ctx.Err() == nil {
			ms.options.Metrics.ModelCall(call.Model, time.Since(began), result, err)
		}
		return result, err
	}
	if ms.options.Intercept == nil {
		return next(ctx)
	}
	defer recoverUserCode(ms.options.Logger, "Intercept", &err)
	return ms.options.Intercept(ctx, call, next)
}
