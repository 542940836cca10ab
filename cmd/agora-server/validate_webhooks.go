package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agora/agora/agent"
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/edge/webhook"
	"github.com/agora/agora/internal/wording"
)

// checkWebhooks lists the webhooks, and refuses those whose variables are missing or malformed. It sends nothing.
func checkWebhooks(in *invocation, agoras []*config.Agora) error {
	var errs []error
	for _, a := range agoras {
		for _, w := range a.Webhooks {
			name := fmt.Sprintf("webhook %s of %s", w.ID, a.Name)
			warnings, err := webhook.Check(w, os.Getenv)
			if w.Owner != "" && !hasOwner(a, w.Owner) {
				warnings = append(warnings, fmt.Sprintf("%s is not among the owners, and no buyer's file names them", w.Owner))
			}
			for _, warning := range warnings {
				in.warn("%s: %s.", name, warning)
			}
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
				continue
			}
			in.print("%s: ok (%s, as %s)", name, strings.Join(w.Events, ", "), w.Format)
		}
	}
	if len(errs) > 0 {
		return usagef("%s cannot be sent:\n%w", wording.Count(len(errs), "webhook"), errors.Join(errs...))
	}
	return nil
}

func hasOwner(a *config.Agora, name string) bool {
	_, listed := a.Rules.Owners[agora.ID(name)]
	return listed || slices.ContainsFunc(a.Agents, func(who *agent.Definition) bool {
		return agora.ID(who.Owner) == agora.ID(name)
	})
}
