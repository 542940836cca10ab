// Package chaos is a seeded fault simulator, run as a test:
//
//	go test ./internal/testing/chaos -seeds 10000 -timeout 0
//	go test ./internal/testing/chaos -run Faults -seed 17 -seeds 1 -show-trace -v
//
// It drives real executors on real SQLite, on the fake clock of testing/synctest.
// Every transaction, file write and model call waits at a gate, and the seed decides
// which goes next and what becomes of it. So one seed gives one trace.
package chaos
