// Package porttest finds loopback ports for programs that cannot be told to take any free one.
package porttest

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

// The ports lie below those that the system hands out. So no connection, and no listener on port 0,
// takes one before its program has started, or while that restarts.
const first, end = 20000, 32768

var given sync.Map

// Free returns a port that is free, and that this process has not been given before.
func Free(t testing.TB) int {
	t.Helper()
	for range 100 {
		port := first + rand.IntN(end-first)
		if _, used := given.LoadOrStore(port, true); used {
			continue
		}
		listener, err := net.Listen("tcp", Address(port))
		if err == nil && listener.Close() == nil {
			return port
		}
	}
	t.Fatal("no loopback port is free")
	return 0
}

// Address returns a port's loopback address.
func Address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
