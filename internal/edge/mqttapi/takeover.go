package mqttapi

import (
	"errors"
	"time"
)

const (
	// briefLink is how long a link must outlast a rival's pause to count as sound.
	briefLink = 5 * time.Second
	// suspectAfter is how many brief links in a row point to a rival.
	suspectAfter         = 3
	longestTakeoverPause = 30 * time.Second
)

var errSameClientID = errors.New("the broker keeps closing the connection, most likely because another server " +
	"uses the same client id: stop one of them, give each database a broker of its own, or put " + SeatPlaceholder +
	" into the user name of servers that share a database")

// takeovers notices a rival with the same client id. A broker gives a session to the
// newest connection and closes the other, and MQTT 3.1.1 cannot say why. The only sign
// is that links keep ending early while the broker stays up. The zero value is ready.
type takeovers struct {
	inARow int
	pause  time.Duration
}

// note takes how long a link has lasted, and returns the pause before the next.
func (t *takeovers) note(lasted time.Duration) time.Duration {
	// A rival backs off in the same way, so a link lasts for its pause, which may be one doubling ahead.
	if lasted > briefLink+2*t.pause {
		*t = takeovers{}
	}
	t.inARow++
	t.pause = min(max(2*t.pause, firstPause), longestTakeoverPause)
	return t.pause
}

func (t *takeovers) suspected() bool { return t.inARow >= suspectAfter }
