package main

import (
	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/market/roster"
)

// noteHiddenFiles warns of the agents' files that the stored data overrides. It reports
// no error, since files can be checked where the database is out of reach.
func noteHiddenFiles(in *invocation, agoras []*config.Agora) {
	for _, a := range agoras {
		records, err := in.agentsPutOverREST(agora.ID(a.Name))
		if err != nil {
			in.warn("the stored data cannot be read, so it is not known whether agents added over REST replace any files: %v",
				err)
			return
		}
		for _, warning := range roster.HiddenFiles(a, records) {
			in.warn("%s", warning)
		}
	}
}
