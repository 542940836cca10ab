//go:build !linux

package sandbox

import (
	"fmt"
	"runtime"
)

func (Sandbox) supported() error { return fmt.Errorf("it needs Linux, and this is %s", runtime.GOOS) }

func (s Sandbox) startConfined(Command) (*Process, error) { return nil, s.supported() }
