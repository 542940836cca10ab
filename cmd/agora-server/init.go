package main

import (
	"maps"
	"os"
	"slices"

	"github.com/agora/agora/internal/config"
	"github.com/agora/agora/internal/wording"
)

type initCommand struct {
	Schemas bool `help:"Write only the JSON Schemas for editors, replacing existing ones."`
}

func (c *initCommand) Run(in *invocation) error {
	if err := os.MkdirAll(in.dir, 0o750); err != nil {
		return err
	}
	if c.Schemas {
		return writeSchemas(in)
	}
	files, err := config.ExampleFiles()
	if err != nil {
		return err
	}
	written, err := files.AddTo(in.dir)
	if err != nil {
		return err
	}
	for _, file := range written {
		in.print("%s", file)
	}
	if len(written) == 0 {
		in.note("The examples are there already.")
	} else {
		in.note("Wrote %s. Edit them, check them with `%s validate`, and run them with `%[2]s simulate`.",
			wording.Count(len(written), "file"), program)
	}
	return nil
}

func writeSchemas(in *invocation) error {
	files := config.Schemas()
	if err := files.WriteTo(in.dir); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		in.print("%s", file)
	}
	return nil
}
