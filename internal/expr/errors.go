package expr

import (
	"errors"
	"fmt"
)

// Error is the type of every error that this package returns.
type Error struct {
	Column  int // in characters from 1; 0 when unknown
	Message string
}

func (e *Error) Error() string {
	if e.Column == 0 {
		return e.Message
	}
	return fmt.Sprintf("column %d: %s", e.Column, e.Message)
}

// evalError is an Error that also knows whether a Value may fall back to text.
type evalError struct {
	column  int
	message string
	misfit  bool
}

func (f evalError) Error() string { return f.message }

var errDivisionByZero = errors.New("division by zero")

// misfit reports a sign that the source may not be meant as an expression: bad
// syntax, an unknown variable or a wrong type. Every other error is final.
func misfit(format string, args ...any) error {
	return evalError{message: fmt.Sprintf(format, args...), misfit: true}
}

func syntaxError(column int, format string, args ...any) error {
	return atColumn(column, misfit("syntax error: "+format, args...))
}

func isMisfit(err error) bool { return err != nil && asEvalError(err).misfit }

func atColumn(column int, err error) error {
	f := asEvalError(err)
	f.column = column
	return f
}

func asEvalError(err error) evalError {
	if f, ok := errors.AsType[evalError](err); ok {
		return f
	}
	return evalError{message: err.Error()}
}

func publicError(err error) error {
	if err == nil {
		return nil
	}
	f := asEvalError(err)
	return &Error{Column: f.column, Message: f.message}
}
