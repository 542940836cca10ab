package main

import (
	"crypto/tls"
	"net"
	"os"
	"strconv"

	"github.com/agora/agora/internal/edge/webhook"
)

func (c *serveCommand) publicURL() (string, error) {
	if c.PublicURL == "" {
		return "", nil
	}
	address, err := webhook.ParsePublicURL(c.PublicURL)
	if err != nil {
		return "", usagef("--public-url: %w", err)
	}
	return address, nil
}

// reachableURL names the machine where a listener takes every address, since no browser can open 0.0.0.0.
func reachableURL(listener net.Listener, secure *tls.Config) string {
	address := listener.Addr().String()
	if tcp, ok := listener.Addr().(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		host, err := os.Hostname()
		if err != nil {
			host = "localhost"
		}
		address = net.JoinHostPort(host, strconv.Itoa(tcp.Port))
	}
	return urlOf("http", "https", secure, address)
}

func urlOf(plainScheme, secureScheme string, config *tls.Config, address string) string {
	if config != nil {
		return secureScheme + "://" + address
	}
	return plainScheme + "://" + address
}
