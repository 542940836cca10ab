package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCopiedExamplesLoadAndAreNotCopiedTwice(t *testing.T) {
	dir := t.TempDir()
	examples := load(t, dir)
	_, err := examples.CopyTo(dir)
	must(t, err)
	copied := load(t, dir)
	expectProblems(t, copied.Problems())
	expectEqual(t, copied.Embedded, false)
	expectEqual(t, len(copied.Agoras), len(examples.Agoras))
	again, err := examples.CopyTo(dir)
	must(t, err)
	expectEqual(t, len(again), 0)
}

func TestCopyTakesTheNamedAgorasWithoutClutterOrOutsideFiles(t *testing.T) {
	source := write(t, files{"models.JSON": someModels, "a/artifacts/x.md": "x", "a/.env": "key", "b/agora.JSON": "{}"})
	for link, target := range map[string]string{"out": "../b/agora.JSON", "circle": ".", "in.md": "artifacts/x.md"} {
		must(t, os.Symlink(target, filepath.Join(source, configurationsDir, "a", link)))
	}
	written, err := load(t, source).CopyTo(filepath.Join(t.TempDir(), "new"), "A")
	must(t, err)
	expectEqual(t, written,
		[]string{"configurations/a/artifacts/x.md", "configurations/a/in.md", "configurations/models.JSON"})
}

func TestCopyChangesNothingIfAFileDiffers(t *testing.T) {
	for _, name := range []string{"models.JSON", "models.json"} {
		dir := write(t, files{name: "{}"})
		_, err := load(t, t.TempDir()).CopyTo(dir)
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), "models.json") {
			t.Errorf("%s: got %v", name, err)
		}
		after, err := load(t, dir).contents(nil)
		must(t, err)
		expectEqual(t, after, Files{"configurations/" + name: []byte("{}")})
	}
}

func TestCopyOfAnUnknownAgoraGivesAHint(t *testing.T) {
	_, err := load(t, t.TempDir()).CopyTo(t.TempDir(), "heraklon")
	if err == nil || !strings.Contains(err.Error(), `did you mean "heraklion"`) {
		t.Errorf("got %v", err)
	}
}
