package mqtttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// prefixesVariable lists, like PATH, the folders of further Mosquittos. Each holds bin and sbin.
const prefixesVariable = "MOSQUITTO_PREFIXES"

// Installation is one build of Mosquitto. The zero value is the system's.
type Installation struct{ prefix string }

// EachMosquitto runs a subtest for the system's Mosquitto and for each in MOSQUITTO_PREFIXES,
// because versions differ in what they keep for a disconnected client.
func EachMosquitto(t *testing.T, test func(*testing.T, Installation)) {
	t.Helper()
	t.Run("mosquitto", func(t *testing.T) { test(t, Installation{}) })
	prefixes := filepath.SplitList(os.Getenv(prefixesVariable))
	if len(prefixes) == 0 {
		t.Run("another mosquitto", func(t *testing.T) { missing(t, prefixesVariable+" names no second Mosquitto") })
	}
	for _, prefix := range prefixes {
		t.Run(filepath.Base(prefix), func(t *testing.T) { test(t, Installation{prefix}) })
	}
}

// Program returns the path of one of the system's Mosquitto programs.
func Program(t testing.TB, name string) string {
	t.Helper()
	return Installation{}.Program(t, name)
}

// Program returns the path of one of Mosquitto's programs. If that is missing the
// test is skipped, or fails when CI is set.
func (i Installation) Program(t testing.TB, name string) string {
	t.Helper()
	dirs, place := []string{"", "/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin"}, "on this system"
	if i.prefix != "" {
		dirs, place = []string{filepath.Join(i.prefix, "sbin"), filepath.Join(i.prefix, "bin")}, "in "+i.prefix
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	missing(t, name+" is not installed "+place)
	return ""
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and CI must not skip its tests", reason)
	}
	t.Skip(reason)
}
