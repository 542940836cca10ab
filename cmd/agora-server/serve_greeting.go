package main

import (
	"net/url"
	"strings"

	"github.com/agora/agora/executor"
	"github.com/agora/agora/internal/access"
)

// greet says where to go next.
func greet(in *invocation, e *executor.Executor, keeper *access.Keeper, restURL, mqttURL string) error {
	served, err := servedAgoras(in, e)
	if err != nil {
		return err
	}
	required, err := keeper.Required(in.ctx)
	if err != nil {
		return err
	}
	terms, header := "No token is needed until `%s token create` makes the first.", ""
	if required {
		terms, header = "Tokens are needed: `%s token create` makes one.", `-H "Authorization: Bearer $TOKEN" `
	}
	in.note("Serving %s.", strings.Join(served, ", "))
	in.note(terms, program)
	in.note("  Page  %s", restURL)
	in.note("  REST  %s  (described at /openapi.json)", restURL)
	in.note("  MCP   %s/v1/agoras/{agora}/agents/{agent}/mcp", restURL)
	in.note("  MQTT  %s", mqttURL)
	in.note("Try: curl %s%s/v1/agoras/%s/agents", header, restURL, url.PathEscape(served[0]))
	return nil
}

// servedAgoras reports those that cannot be served, and returns the ids of the others.
func servedAgoras(in *invocation, e *executor.Executor) (served []string, err error) {
	agoras, err := e.Agoras(in.ctx)
	if err != nil {
		return nil, err
	}
	if len(agoras) == 0 {
		return nil, errNoAgora
	}
	for _, a := range agoras {
		if a.Fault != "" {
			in.note("%s", a.Fault)
		} else {
			served = append(served, a.ID)
		}
	}
	if len(served) == 0 {
		return nil, usagef("no agora can be served: correct the errors above")
	}
	return served, nil
}
