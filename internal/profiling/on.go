//go:build profile

package profiling

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"
)

// Start profiles the program until stop is called. It ends a program whose profiles cannot be written.
func Start() (stop func()) {
	cpu := create("cpu.pprof")
	must(pprof.StartCPUProfile(cpu))
	return func() {
		pprof.StopCPUProfile()
		memory := create("memory.pprof")
		must(errors.Join(cpu.Close(), pprof.Lookup("allocs").WriteTo(memory, 0), memory.Close()))
	}
}

func create(name string) *os.File {
	file, err := os.Create(filepath.Join(os.Getenv(FolderVariable), name))
	must(err)
	return file
}

func must(err error) {
	if err != nil {
		log.Fatal("profiling: ", err)
	}
}
