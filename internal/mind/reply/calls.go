package reply

import "fmt"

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
	where.inCall, where.ownCall = true, true
	before := len(f.candidates)
	if err := f.readValue(arguments, where); err != nil || len(f.candidates) > before {
		return err
	}
	return fmt.Errorf("the arguments of %s have no %q list: write %s", f.shape.Function, f.shape.List, f.shape.outline())
}

// checkFunction allows for all that Names does, and for a missing name.
func (f *findings) checkFunction(name string) error {
	if name == f.shape.Function {
		return nil
	}
	if name != "" && !Names(name, f.shape.Function) {
		return f.noFunctionError(name)
	}
	f.repairs.add("read a call with an inexact name as " + f.shape.Function)
	return nil
}

func (f *findings) noFunctionError(name string) error {
	return fmt.Errorf("there is no function %s: call %s with %s", excerpt(name), f.shape.Function, f.shape.outline())
}
