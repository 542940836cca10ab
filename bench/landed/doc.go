// Package landed measures the search for the lowest landed cost, and checks it against HiGHS. docs/performance.md has
// the commands and the figures. It needs Linux.
package landed
