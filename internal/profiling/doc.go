// Package profiling lets the benchmarks profile a whole program. It does nothing unless the program
// is built with the tag "profile", which no release is.
package profiling

// FolderVariable is the environment variable that names the folder for cpu.pprof and memory.pprof.
const FolderVariable = "AGORA_PROFILES"
