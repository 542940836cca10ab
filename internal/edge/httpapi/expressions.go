package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/expr"
)

type expressionRequest struct {
	Value     any            `json:"value" doc:"A string is evaluated. Any other JSON value is itself."`
	Variables map[string]any `json:"variables,omitempty" doc:"By name, without the $."`
	Strict    bool           `json:"strict,omitempty" doc:"Refuse a string that cannot be evaluated, where it would come back as text."`
}

type expressionResult struct {
	Result any `json:"result" doc:"Any JSON value. Numbers are exact decimals."`
}

func (s *server) addExpressions() {
	route(s, huma.Operation{
		Method: http.MethodPost, Path: "/v1/expressions", OperationID: "evaluateExpression", Tags: []string{"tools"}, Summary: "Evaluate an expression",
	}, evaluateExpression)
}

func evaluateExpression(_ context.Context, in *body[expressionRequest]) (*body[expressionResult], error) {
	var result any
	compiled, err := in.Body.compile()
	if err == nil {
		result, err = compiled.Eval(expr.Vars(in.Body.Variables))
	}
	if err != nil {
		return nil, agora.Errorf(agora.CodeInvalid, "value: %v", err)
	}
	return reply(expressionResult{result}, nil)
}

type evaluable interface{ Eval(expr.Scope) (any, error) }

func (r expressionRequest) compile() (evaluable, error) {
	if source, isString := r.Value.(string); isString && r.Strict {
		return expr.Compile(source)
	}
	return expr.CompileValue(r.Value)
}
