package config

import (
	"io/fs"
	"maps"
	"path"

	"github.com/agora/agora/schemas"
)

const schemasDir = "schemas"

// Schemas returns the JSON Schemas, at the paths to which the examples point.
func Schemas() Files {
	files := Files{}
	// Reading what is embedded cannot fail.
	entries, _ := schemas.Files.ReadDir(".")
	for _, entry := range entries {
		files[path.Join(schemasDir, entry.Name())], _ = schemas.Files.ReadFile(entry.Name())
	}
	return files
}

// ExampleFiles returns a whole workspace: the examples, their experiment and their schemas.
func ExampleFiles() (Files, error) {
	const experiment = "bad-sellers.JSON"
	examples := Examples()
	files, err := examples.contents(nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, Schemas())
	files[path.Join(configurationsDir, experiment)], err = fs.ReadFile(examples.Source, experiment)
	return files, err
}
