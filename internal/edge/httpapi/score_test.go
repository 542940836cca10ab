package httpapi

import (
	"testing"

	"github.com/agora/agora/internal/access"
)

func TestTheScoreIsForViewersAndNotForAgents(t *testing.T) {
	s := start(t, setup{})
	s.post(xenos+"/run?wait=true", "").is(200)
	s.get(heraklion+"/score", authorization, s.bearer(access.Viewer)).is(200)
	s.get(heraklion+"/score", authorization, s.bearer(access.Agent)).is(403)
}
