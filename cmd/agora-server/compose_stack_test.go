//go:build linux

package main

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/pgtest"
	"github.com/agora/agora/internal/testing/porttest"
)

const (
	repository = "../.."
	// imageUser is the USER of the Dockerfile.
	imageUser = 10001
)

type composeFile struct {
	Services map[string]service
}

type service struct {
	Image                    string
	Build                    struct{ Target string }
	Entrypoint, Command      []string
	Volumes, Ports, Profiles []string
	Environment              map[string]string
	Healthcheck              struct{ Test []string }
	DependsOn                map[string]struct{ Condition string } `yaml:"depends_on"`
}

// readCompose reads the compose file of a workspace.
func readCompose(t *testing.T, workspace string) (file composeFile) {
	t.Helper()
	// Variables count as not set.
	text := regexp.MustCompile(`\$\{\w+:-([^}]*)\}`).ReplaceAllString(readText(t, workspace+"/docker-compose.yml"), `"$1"`)
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "$$", "$")), &file); err != nil {
		t.Fatal(err)
	}
	return file
}

// stack runs the services of docker-compose.yml as local processes. Each has a folder
// for its file system, with links for its volumes. Under root, each has its image's user too.
type stack struct {
	composeFile
	t       *testing.T
	dir     string
	profile string
	// workspace has the compose file, and the folders that it mounts.
	workspace string
	// addresses stand in for the ports that are published.
	addresses map[string]string
	// database is the host, port and name of the PostgreSQL that stands in for the image.
	database string
	running  map[string]*background
}

func newStack(t *testing.T, mosquitto mqtttest.Installation, workspace, profile string) *stack {
	s := &stack{
		composeFile: readCompose(t, workspace), t: t, dir: t.TempDir(), profile: profile, workspace: workspace,
		running: map[string]*background{},
	}
	if profile == "cluster" {
		_, s.database, _ = strings.Cut(pgtest.Start(t).NewDatabase(), "@")
	}
	s.addresses = s.freeAddresses("8080", "8081", "1883")
	s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
	s.must(os.Chmod(s.dir, 0o755))
	s.write(s.dir+"/bin/"+program, readText(t, binary))
	for _, name := range []string{"mosquitto", "mosquitto_passwd"} {
		s.must(os.Symlink(mosquitto.Program(t, name), s.dir+"/bin/"+name))
	}
	for name := range s.Services {
		s.mount(name)
	}
	// What the script prints is about the real containers.
	script, advice, _ := strings.Cut(readText(t, repository+"/deploy/init.sh"), "cat <<")
	for _, name := range []string{"init", "postgres-init"} {
		s.write(s.root(name)+"/init.sh", s.localise(name, script)+"cat <<"+advice)
	}
	conf := s.root("mosquitto") + "/mosquitto/config/mosquitto.conf"
	s.write(conf, s.localise("mosquitto", readText(t, conf)))
	return s
}

func (s *stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stack) freeAddresses(ports ...string) map[string]string {
	addresses := map[string]string{}
	for _, port := range ports {
		addresses[port] = porttest.Address(porttest.Free(s.t))
	}
	return addresses
}

func (s *stack) write(path, content string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o755))
}

func (s *stack) root(name string) string { return s.dir + "/services/" + name }

func (s *stack) mount(name string) {
	s.must(os.MkdirAll(s.root(name)+"/workspace", 0o755))
	for _, volume := range s.Services[name].Volumes {
		parts := strings.Split(volume, ":")
		source, target := s.dir+"/volumes/"+parts[0], s.root(name)+parts[1]
		if strings.HasPrefix(parts[0], "./") {
			s.must(os.CopyFS(target, os.DirFS(filepath.Join(s.workspace, parts[0]))))
			continue
		}
		s.must(os.MkdirAll(source, 0o755))
		s.must(os.MkdirAll(filepath.Dir(target), 0o755))
		s.must(os.Symlink(source, target))
	}
	// The image of Mosquitto gives it this folder.
	if name == "mosquitto" && os.Getuid() == 0 {
		s.must(exec.Command("chown", "mosquitto:", s.root(name)+"/mosquitto/data/").Run())
	}
}

var containerPath = regexp.MustCompile(`(?m)(^|[\s=">])/(workspace|source|secrets|private|mosquitto)\b`)

// localise rewrites a service's paths, host names and ports.
func (s *stack) localise(name, text string) string {
	changes := []string{
		"0.0.0.0:8080", s.published(name), "127.0.0.1:8080", s.published(name), "postgres:5432/agora", s.database,
	}
	host, port, _ := net.SplitHostPort(s.addresses["1883"])
	changes = append(changes, "mosquitto:1883", s.addresses["1883"], "listener 1883", "listener "+port+" "+host)
	return strings.NewReplacer(changes...).Replace(containerPath.ReplaceAllString(text, "${1}"+s.root(name)+"/$2"))
}

// published returns where a service is reached from outside.
func (s *stack) published(name string) string {
	if ports := s.Services[name].Ports; len(ports) > 0 {
		return s.addresses[strings.Split(ports[0], ":")[1]]
	}
	return ""
}

func (s *stack) enabled(name string) bool {
	profiles := s.Services[name].Profiles
	return len(profiles) == 0 || slices.Contains(profiles, s.profile)
}

// awaitDependencies starts those of a service.
func (s *stack) awaitDependencies(name string) {
	s.t.Helper()
	needs := s.Services[name].DependsOn
	for _, needed := range slices.Sorted(maps.Keys(needs)) {
		if needed == "postgres" && s.enabled(needed) {
			s.awaitDependencies(needed) // its stand-in is running already
		} else if s.enabled(needed) {
			s.meet(needed, needs[needed].Condition)
		}
	}
}

func (s *stack) command(name string, args []string) *exec.Cmd {
	cmd := exec.Command("env", "PATH="+s.dir+"/bin:"+os.Getenv("PATH"))
	for _, arg := range args {
		cmd.Args = append(cmd.Args, s.localise(name, arg))
	}
	cmd.Dir, cmd.Env = s.root(name)+"/workspace", []string{"TMPDIR=" + os.TempDir()}
	for key, value := range s.Services[name].Environment {
		cmd.Env = append(cmd.Env, key+"="+s.localise(name, value))
	}
	if s.Services[name].Build.Target == "agora" && os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: imageUser, Gid: imageUser}}
	}
	return cmd
}

// up starts a service once those that it depends on have met their conditions.
func (s *stack) up(name string) *background {
	s.t.Helper()
	if s.running[name] != nil {
		return s.running[name]
	}
	s.awaitDependencies(name)
	s.running[name] = s.run(name, s.Services[name].Command...)
	return s.running[name]
}

// run is "docker compose run --no-deps".
func (s *stack) run(name string, args ...string) *background {
	s.t.Helper()
	entrypoint := s.Services[name].Entrypoint
	if entrypoint == nil {
		entrypoint = map[string][]string{
			"agora": {program}, "init": {"sh", s.root(name) + "/init.sh"},
		}[s.Services[name].Build.Target]
	}
	return launch(s.t, s.command(name, slices.Concat(entrypoint, args)))
}

func (s *stack) meet(name, condition string) {
	s.t.Helper()
	switch process := s.up(name); condition {
	case "service_completed_successfully":
		process.awaitExit(0, "")
	case "service_healthy":
		process.await("its health", func() bool {
			return s.command(name, s.Services[name].Healthcheck.Test[1:]).Run() == nil
		})
	}
}

func (s *stack) down() {
	for _, process := range s.running {
		_ = process.cmd.Process.Signal(syscall.SIGTERM) // some have ended already
	}
	for _, process := range s.running {
		process.awaitExit(0, "")
	}
	clear(s.running)
}
