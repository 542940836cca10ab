// Package pgtest starts a real PostgreSQL for a test, in a temporary folder.
package pgtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/agora/agora/internal/testing/porttest"
)

const patience = time.Minute

// Server is a PostgreSQL that listens on loopback until the test ends.
type Server struct {
	t         testing.TB
	bin, dir  string
	port      int
	process   *os.Process
	exited    chan struct{}
	databases atomic.Int64
}

// Start starts a server. Without PostgreSQL the test is skipped, or fails when CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: findPrograms(t)}
	// A test's own folder is closed to the user that a root's PostgreSQL has to run as.
	dir, err := os.MkdirTemp("", "agora-postgres")
	s.must(err)
	s.dir = dir
	t.Cleanup(func() {
		s.Stop()
		_ = os.RemoveAll(dir)
	})
	s.must(handOver(dir))
	initdb := s.command("initdb", "--auth=trust", "--username=agora", "--encoding=UTF8", "--locale=C", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	// Another process can take a free port before PostgreSQL does.
	for range 3 {
		s.port = porttest.Free(t)
		err = s.start()
		if err == nil {
			break
		}
	}
	s.must(err)
	return s
}

func findPrograms(t testing.TB) string {
	t.Helper()
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	slices.Reverse(debian)
	for _, name := range append(debian, "initdb") {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Dir(path)
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("PostgreSQL is not installed, and CI must not skip its tests")
	}
	t.Skip("PostgreSQL is not installed")
	return ""
}

// NewDatabase creates an empty database and returns its URL. It sorts as English
// does, like most that are in use, and unlike SQLite.
func (s *Server) NewDatabase() string {
	s.t.Helper()
	name := fmt.Sprint("market", s.databases.Add(1))
	if s.exec("CREATE DATABASE "+name+" TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'") != nil {
		s.must(s.exec("CREATE DATABASE " + name)) // built without ICU
	}
	return s.url(name)
}

// Start starts a stopped server again, with its port and its data.
func (s *Server) Start() {
	s.t.Helper()
	s.must(s.start())
}

// Stop ends the server as a crash would: with no checkpoint and no goodbye to its clients.
func (s *Server) Stop() {
	if s.process != nil {
		quit(s.process)
		<-s.exited
		s.process = nil
	}
}

// Restart stops the server and starts it again.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.Start()
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://agora@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

func (s *Server) exec(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(s.bin, program),
		append([]string{"-D", filepath.Join(s.dir, "data")}, args...)...)
	command.Dir, command.SysProcAttr = s.dir, unprivileged()
	return command
}

func (s *Server) start() error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	// The machine does not crash in a test, so what is written need not be synced.
	command := s.command("postgres", "-h", "127.0.0.1", "-p", fmt.Sprint(s.port), "-k", "", "-F", "-c",
		"max_connections=200")
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = command.Process, exited
	go func() {
		_ = command.Wait()
		close(exited)
	}()
	for timeout := time.After(patience); s.exec("SELECT 1") != nil; {
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-exited:
		case <-timeout:
		}
		text, _ := os.ReadFile(log.Name())
		return fmt.Errorf("PostgreSQL does not start:\n%s", text)
	}
	return nil
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
