package main

import (
	"fmt"
	"log/slog"
	"strings"
)

type logFlags struct {
	LogFormat string     `enum:"text,json" default:"text" help:"The format of the log: text or json."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"The lowest level to log: debug, info, warn or error."`
}

// attach gives an invocation its log. In a JSON log the notes for people are records too.
func (f logFlags) attach(in *invocation) {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "text" {
		in.log = slog.New(slog.NewTextHandler(in.err, options))
		return
	}
	in.log = slog.New(slog.NewJSONHandler(in.err, options))
	in.err = noteLog{in.log}
}

// warn writes a note that is a warning, which in a JSON log is its level.
func (in *invocation) warn(format string, args ...any) {
	if notes, isLog := in.err.(noteLog); isLog {
		notes.log.Warn(fmt.Sprintf(format, args...))
		return
	}
	in.note("Warning: "+format, args...)
}

type noteLog struct{ log *slog.Logger }

func (n noteLog) Write(note []byte) (int, error) {
	n.log.Info(strings.TrimSpace(string(note)))
	return len(note), nil
}
