//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agora/agora/internal/store"
	"github.com/agora/agora/internal/testing/pgtest"
)

func TestServersInOneFolderKnowEachOthersFiles(t *testing.T) {
	t.Parallel()
	dir, database := t.TempDir(), pgtest.Start(t).NewDatabase()
	servers := []*server{serve(t, dir, "--database", database), serve(t, dir, "--database", database)}
	var callers sync.WaitGroup
	for i, clear := range []string{"DELETE " + xenos, "POST " + heraklion + "/reset", "DELETE " + xenos} {
		callers.Go(func() {
			for round := range 25 {
				for step, line := range []string{"POST " + xenos, "GET " + xenos, clear} {
					status, body, err := servers[(i+round+step)%2].send(line)
					if err != nil || status >= http.StatusInternalServerError || strings.Contains(string(body), "foreign_file") {
						t.Errorf("%s: %d %s %v", line, status, body, err)
					}
				}
			}
		})
	}
	callers.Wait()
	equal(t, "the end", servers[0].call(200, "POST "+xenos+"/run?wait=true")["status"], "finished")
	for _, s := range servers {
		s.stop()
	}
	for _, own := range []string{"broker", "broker-2", "scratch", "scratch-2"} {
		_, err := os.Stat(filepath.Join(store.DataDir(dir), own))
		equal(t, own, err, nil)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "conversations", "heraklion", "*"))
	for _, file := range files {
		equal(t, "a file in the folder", filepath.Base(file), "Xenos.JSON")
	}
	launch(t, command(t, dir, "audit", "--database", database)).awaitExit(exitDone, "")
}
