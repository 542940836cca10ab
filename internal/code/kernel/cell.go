// Package kernel runs cells of code in sandboxed interpreters that keep their
// variables from one cell to the next.
package kernel

import (
	"context"
	"encoding/json"
	"time"
)

const (
	// maxCode is the most bytes of code in a cell.
	maxCode = 256 << 10
	// maxDisplayed bounds all that one cell displays, and maxDisplays how many things.
	maxDisplayed = 1 << 20
	maxDisplays  = 100
)

// Cell is code to run.
type Cell struct {
	// Folder is the scratch folder. Cells with the same folder and language share a kernel.
	Folder   string
	Language string
	Code     string
	// Inputs, unless nil, make Python run the code as a script: in a process that
	// ends with it, with these globals, and with the global result as its Data.
	Inputs map[string]json.RawMessage
	// Timeout is zero for the default.
	Timeout time.Duration
	// Reset starts a new kernel first.
	Reset bool
	// Kernels may name, by language, the kernel of the last cell. Any other is out of date, and is replaced.
	Kernels map[string]string
	// Functions are what the code can call as tool.name().
	Functions map[string]Function
}

// Function answers a call from a cell. Its error becomes an exception there.
type Function struct {
	Call func(ctx context.Context, arguments json.RawMessage) (any, error)
	// Waits says that it waits for others, which does not count toward the time-out.
	Waits bool
}

// Result is what came of a cell.
type Result struct {
	// Output is standard output and standard error, in the order written.
	Output string
	// Value is the last expression as the language prints it, or empty.
	Value string
	// Data is a script's result.
	Data     json.RawMessage
	Error    string
	Displays []Display
	TimedOut bool
	// Language is its short name.
	Language string
	// Kernel names the kernel that holds the variables now. It is empty if they are gone.
	Kernel string
	// Lost says that the variables of earlier cells were gone before this one began.
	Lost bool
}

// Display is a JSON value, or an image as a string in base64.
type Display struct {
	Type string          `json:"type"`
	Data json.RawMessage `json:"data"`
}
