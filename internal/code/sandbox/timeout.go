package sandbox

import (
	"cmp"
	"time"

	"github.com/agora/agora/agora"
)

const (
	// DefaultTimeout is how long a cell or a command may run.
	DefaultTimeout = 30 * time.Second
	maxTimeout     = 10 * time.Minute
)

// Timeout checks a time-out, in which zero stands for the default.
func Timeout(asked time.Duration) (time.Duration, error) {
	if asked < 0 || asked > maxTimeout {
		return 0, agora.Errorf(agora.CodeInvalid, "timeout: it must be positive, and the limit is %s", maxTimeout)
	}
	return cmp.Or(asked, DefaultTimeout), nil
}
