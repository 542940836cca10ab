package executor

import (
	"fmt"
	"slices"
	"strings"
)

// Reload is what has come of reading the configuration again.
type Reload struct {
	// Agoras are in the order of their ids.
	Agoras []AgoraReload `json:"agoras"`
	// Fault is one that is no single agora's, such as in models.JSON.
	Fault string `json:"fault,omitempty"`
	// Servers are the others on a shared database.
	Servers []ServerReload `json:"servers,omitempty"`
}

// AgoraReload is what a reload has done to one agora.
type AgoraReload struct {
	ID string `json:"id"`
	// Status is "reloaded", "unchanged", "added", "refused" for one that keeps its old configuration
	// or stays unserved, or "removed" for one whose folder is gone. That is served until a restart.
	Status string `json:"status" enum:"reloaded,unchanged,added,refused,removed"`
	Fault  string `json:"fault,omitempty"`
	// Added, Changed and Removed name the agents whose files or price lists differ.
	Added   []string `json:"added,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Warnings say what is not as the files have it, such as an agent that was put over REST.
	Warnings []string `json:"warnings,omitempty"`
	// Digest is the same on servers that now have the same configuration. It is empty for an agora that is not served.
	Digest string `json:"digest,omitempty"`
}

const (
	statusReloaded  = "reloaded"
	statusUnchanged = "unchanged"
	statusAdded     = "added"
	statusRefused   = "refused"
	statusRemoved   = "removed"
)

// ServerReload is another server's part in a reload.
type ServerReload struct {
	// Name is its host and process.
	Name string `json:"name"`
	// Fault says that it has not answered, or has refused something, or now has other agoras than this one.
	Fault string `json:"fault,omitempty"`
}

// Faults returns all that has gone wrong, on any server.
func (r Reload) Faults() (problems []string) {
	if r.Fault != "" {
		problems = append(problems, r.Fault)
	}
	for _, a := range r.Agoras {
		if a.Fault != "" {
			problems = append(problems, a.Fault)
		}
	}
	for _, server := range r.Servers {
		if server.Fault != "" {
			problems = append(problems, fmt.Sprintf("the server %s %s", server.Name, server.Fault))
		}
	}
	return problems
}

// departures says how another server's reload has ended otherwise than this one, or returns "".
func (r Reload) departures(other Reload) string {
	digests := map[string]string{}
	for _, a := range r.Agoras {
		digests[a.ID] = a.Digest
	}
	var differing, parts []string
	for _, a := range other.Agoras {
		if digests[a.ID] != a.Digest {
			differing = append(differing, a.ID)
		}
		delete(digests, a.ID)
	}
	for id, digest := range digests {
		if digest != "" {
			differing = append(differing, id)
		}
	}
	if len(differing) > 0 {
		slices.Sort(differing)
		parts = append(parts, fmt.Sprintf(
			"has a configuration that differs from this one's for %s: give both the same files, and reload",
			strings.Join(differing, ", ")))
	}
	own := r.Faults()
	for _, problem := range other.Faults() {
		if !slices.Contains(own, problem) {
			parts = append(parts, "reports: "+problem)
		}
	}
	return strings.Join(parts, "; it ")
}
