package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// loading is set while a server reads and indexes its catalogs.
var loading atomic.Bool

// gcPercent says how much garbage may gather, as a percentage of the live heap.
func gcPercent(liveBytes uint64) int {
	const smallHeap = 40 << 20
	switch {
	case liveBytes < smallHeap:
		// Most of a step's memory is short-lived, so twice Go's default saves a tenth of its time.
		// The garbage may be as large as a small heap, and no larger.
		return int(min(100*smallHeap/max(liveBytes, 1), 200))
	case loading.Load():
		// Much that is live now is needed only for loading, which would otherwise be the peak of the server's memory.
		return 50
	}
	// A large heap is mostly catalogs and conversations that stay. That tenth would cost hundreds of megabytes.
	return 100
}

// tuneGC applies gcPercent now and after every collection, unless the user has chosen a percentage.
func tuneGC() {
	if os.Getenv("GOGC") == "" {
		adjustGC(0)
	}
}

func adjustGC(current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := gcPercent(live[0].Value.Uint64())
	if percent != current {
		debug.SetGCPercent(percent)
	}
	// The next collection frees this object. It holds a pointer, so the runtime does not pack it with others.
	runtime.AddCleanup(new(*int), adjustGC, percent)
}
