package broker

import (
	"fmt"
	"log/slog"
	"strings"
)

// serverLog passes on what NATS logs. Unlike NATS's own logger, it does not end
// the process at a fatal error.
type serverLog struct {
	log   *slog.Logger
	fatal chan error
	// broken gets a value when the store has failed a write.
	broken chan struct{}
}

func newServerLog(log *slog.Logger) serverLog {
	return serverLog{log, make(chan error, 1), make(chan struct{}, 1)}
}

// fatalError returns the first fatal error, if there was one.
func (l serverLog) fatalError() error {
	select {
	case err := <-l.fatal:
		return err
	default:
		return nil
	}
}

func (l serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Errorf(format, args...):
	default:
		l.Errorf(format, args...)
	}
}

func (l serverLog) Errorf(format string, args ...any) {
	l.log.Error(fmt.Sprintf(format, args...))
	// NATS exports no error or hook for a failed write, and its health check misses some, so the log is
	// the only sign. The format holds no client's text.
	if strings.Contains(strings.ToLower(format), "critical write error") {
		select {
		case l.broken <- struct{}{}:
		default:
		}
	}
}

func (l serverLog) Warnf(format string, args ...any)   { l.log.Warn(fmt.Sprintf(format, args...)) }
func (l serverLog) Noticef(format string, args ...any) { l.log.Debug(fmt.Sprintf(format, args...)) }
func (serverLog) Debugf(string, ...any)                {}
func (serverLog) Tracef(string, ...any)                {}
