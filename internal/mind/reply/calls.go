package reply

import (
	"fmt"
	"strings"
)

// asCall recognises a function call that was written out as JSON.
func asCall(object value) (name string, arguments value, isCall bool) {
	function, _ := object.get("name", "function", "tool", "tool_name")
	arguments, hasArguments := object.get("arguments", "parameters", "args", "input")
	return function.text(), arguments, hasArguments && function.kind == kindString
}

func (f *findings) readWrittenCall(name string, arguments value, where place) error {
	if err := f.checkFunction(name); err != nil {
		return err
	}
	f.repairs.add("read a function call written as text")
	where.inCall = true
	before := len(f.candidates)
	if err := f.readValue(arguments, where); err != nil || len(f.candidates) > before {
		return err
	}
	return fmt.Errorf("the arguments of %s have no %q list: write %s", f.shape.Function, f.shape.List, f.shape.outline())
}

// checkFunction allows for another letter case, a namespace as in functions.submit_plan, and a missing name.
func (f *findings) checkFunction(name string) error {
	if name == f.shape.Function {
		return nil
	}
	unqualified := strings.TrimSpace(name[strings.LastIndex(name, ".")+1:])
	if name != "" && !strings.EqualFold(unqualified, f.shape.Function) {
		return fmt.Errorf("there is no function %s: call %s with %s", excerpt(name), f.shape.Function, f.shape.outline())
	}
	f.repairs.add("read a call with an inexact name as " + f.shape.Function)
	return nil
}
