// Package landed measures the search for the lowest landed cost, and checks it against HiGHS.
// docs/design/performance.md has the commands and the figures. It needs Linux.
package landed
