// Package bench measures Agora beside its peers. docs/design/performance.md has the command, the method and the
// figures. The benchmarks that read a process's memory need Linux.
package bench
