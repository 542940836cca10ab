package main

import (
	"crypto/tls"
	"errors"
	"net"
	"os"
	"strings"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/edge/httpapi"
)

// checkExposure keeps a server that needs no tokens off the network, and warns
// of one whose tokens would cross it in the clear.
func (c *serveCommand) checkExposure(in *invocation, flag, address string) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return usagef("%s: %q is not an address such as 127.0.0.1:8080", flag, address)
	}
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		return nil
	}
	tokens, err := in.tokens()
	switch {
	case err != nil:
		return err
	case len(tokens) == 0 && adminToken() == "":
		return usagef(
			"%s: %q is not a loopback address, and without tokens anyone who reached it could spend the buyers' money: "+
				"use 127.0.0.1, or first run `%s token create --role admin`", flag, address, program)
	case c.TLSCert == "":
		in.warn("%s %s has no TLS, so tokens cross the network in the clear. Give --tls-cert and --tls-key, "+
			"or put a proxy with TLS in front.", flag, address)
	}
	return nil
}

func adminToken() string { return strings.TrimSpace(os.Getenv(adminTokenVariable)) }

func openKeeper(in *invocation) (*access.Keeper, error) {
	token := adminToken()
	keeper, err := access.Open(in.ctx, in.place(), token)
	if err != nil || token == "" {
		return keeper, err
	}
	if _, err := keeper.Check(in.ctx, token); errors.Is(err, access.ErrDenied) {
		in.warn("the token in %s has been revoked, and cannot be used again. Choose another.", adminTokenVariable)
	} else if len(token) < access.SafeLength {
		in.warn("the token in %s has fewer than %d characters, so it might be guessed. "+
			"Make one with: openssl rand -hex 32", adminTokenVariable, access.SafeLength)
	}
	return keeper, nil
}

// certificate returns nil for listeners without TLS.
func (c *serveCommand) certificate() (*tls.Config, error) {
	switch {
	case c.TLSCert == "" && c.TLSKey == "":
		return nil, nil
	case c.TLSCert == "" || c.TLSKey == "":
		return nil, usagef("--tls-cert and --tls-key must be given together")
	}
	pair, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, usagef("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

func (c *serveCommand) origins() (origins []string, err error) {
	for _, text := range c.CORSOrigin {
		origin, err := httpapi.ParseOrigin(text)
		if err != nil {
			return nil, usagef("--cors-origin: %w", err)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}
