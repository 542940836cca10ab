package broker

import (
	"context"
	"time"
)

// repairPause is the time between tries at a disk that takes no writes.
const repairPause = time.Second

// repair starts NATS anew after its store has failed, as soon as the disk takes writes
// again. Left alone, NATS would refuse every message from then on.
func (c *core) repair(ctx context.Context, port int) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.serverLog.broken:
		}
		for repaired := false; !repaired; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(repairPause):
				repaired = checkWritable(c.storeDir) == nil && c.restart(port)
			}
		}
	}
}

func (c *core) restart(port int) bool {
	c.shutDown()
	if _, err := c.run(port); err != nil {
		c.log.Error("the broker cannot start again, and will keep trying", "error", err)
		return false
	}
	c.log.Info("the broker's store works again")
	return true
}
