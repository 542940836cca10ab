//go:build !profile

package profiling

// Start does nothing in this build.
func Start() (stop func()) { return func() {} }
