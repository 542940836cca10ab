package mcp

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	lockFile    = "mcp.lock"
	addressFile = "mcp.json"
	// peerPatience is how long another process may take to open the workspace, or to close it.
	peerPatience  = 30 * time.Second
	peerRetry     = 50 * time.Millisecond
	headerTimeout = 10 * time.Second
)

// Host is a [Source] for a process that opens a workspace itself. Desktop assistants may start several such
// processes at once, and only one can have the workspace open. The one that gets the lock therefore serves the
// others on a loopback port, whose address and token it keeps in a file that only its user can read.
// When it ends, the next call of another takes the lock.
type Host struct {
	// Folder is that of the workspace's data, and must exist.
	Folder       string
	Agora, Agent string
	// Open opens the workspace, and returns how to close it.
	Open func() (*Servers, func() error, error)
	Log  *slog.Logger

	mu      sync.Mutex
	servers *Servers
	// closers are run last to first.
	closers []func() error
}

// Connect implements [Source].
func (h *Host) Connect(ctx context.Context) (*sdk.ClientSession, error) {
	return backoff.Retry(ctx, func() (*sdk.ClientSession, error) {
		servers, err := h.claim()
		switch {
		case err != nil:
			return nil, backoff.Permanent(err)
		case servers == nil:
			return h.connectToPeer(ctx)
		}
		session, err := servers.Connect(ctx, h.Agora, h.Agent)
		return session, backoff.Permanent(err)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(peerRetry)), backoff.WithMaxElapsedTime(peerPatience))
}

func (h *Host) connectToPeer(ctx context.Context) (*sdk.ClientSession, error) {
	var peer Endpoint
	data, err := os.ReadFile(filepath.Join(h.Folder, addressFile))
	if err == nil {
		err = json.Unmarshal(data, &peer)
	}
	if err != nil {
		return nil, fmt.Errorf("another process has the workspace open, and cannot be reached: %w", err)
	}
	peer.URL += Route(h.Agora, h.Agent)
	return peer.Connect(ctx)
}

// claim opens the workspace if no other process has. It returns nil if one has.
func (h *Host) claim() (*Servers, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.servers != nil {
		return h.servers, nil
	}
	lock := flock.New(filepath.Join(h.Folder, lockFile))
	locked, err := lock.TryLock()
	if !locked {
		return nil, err
	}
	// A process that was killed has left its address, which may be another program's by now.
	_ = os.Remove(filepath.Join(h.Folder, addressFile))
	servers, closeWorkspace, err := h.Open()
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	h.servers, h.closers = servers, []func() error{lock.Unlock, closeWorkspace}
	if err := h.share(); err != nil {
		h.Log.Warn("a second process will not be able to share this workspace", "error", err)
	}
	return servers, nil
}

func (h *Host) share() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	own := Endpoint{URL: "http://" + listener.Addr().String(), Token: rand.Text()}
	server := &http.Server{Handler: forPeers(h.servers, own.Token), ReadHeaderTimeout: headerTimeout}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	address := filepath.Join(h.Folder, addressFile)
	h.closers = append(h.closers, server.Close, func() error { return os.RemoveAll(address) })
	return os.WriteFile(address, encode(own), 0o600)
}

func forPeers(servers *Servers, token string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/agoras/{agora}/agents/{agent}/mcp", func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "this port is for the processes that share a workspace", http.StatusUnauthorized)
			return
		}
		if err := servers.Serve(w, r, r.PathValue("agora"), r.PathValue("agent")); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	return routes
}

// Close closes the workspace, if this process has opened it. No call may follow.
func (h *Host) Close() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, closer := range slices.Backward(h.closers) {
		err = errors.Join(err, closer())
	}
	h.closers = nil
	return err
}
