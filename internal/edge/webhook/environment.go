package webhook

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/agora/agora/internal/config"
)

const (
	secretPrefix = "whsec_"
	// leastSecretBytes is the specification's advice. Its libraries take less.
	leastSecretBytes = 24
	secretAdvice     = `make one with: echo "whsec_$(openssl rand -base64 32)"`
)

// credentials are what a webhook takes from the environment.
type credentials struct {
	url string
	// signers has several while a secret is being replaced, and none for unsigned requests.
	signers  []*standardwebhooks.Webhook
	warnings []string
}

// Check says why a webhook cannot be sent with the variables that are set, and what is unwise about it.
func Check(w config.Webhook, getenv func(string) string) (warnings []string, err error) {
	c, err := readCredentials(w, getenv)
	return c.warnings, err
}

func readCredentials(w config.Webhook, getenv func(string) string) (credentials, error) {
	c := credentials{url: w.URL}
	var badURL, badSecret error
	if w.URLEnv != "" {
		badURL = c.readURL(w.URLEnv, getenv(w.URLEnv))
	}
	if w.SecretEnv != "" {
		badSecret = c.readSecrets(w.SecretEnv, getenv(w.SecretEnv))
	} else if w.Format != formatSlack {
		c.warnings = append(c.warnings, "the webhook has no secretEnv, so its requests are not signed")
	}
	return c, errors.Join(badURL, badSecret)
}

func (c *credentials) readURL(variable, value string) error {
	c.url = strings.TrimSpace(value)
	if c.url == "" {
		return fmt.Errorf("the variable %s, which urlEnv names, is not set", variable)
	}
	if err := config.CheckWebhookURL(c.url); err != nil {
		return fmt.Errorf("the variable %s: %w", variable, err)
	}
	return nil
}

func (c *credentials) readSecrets(variable, value string) error {
	secrets := strings.Fields(value)
	if len(secrets) == 0 {
		return fmt.Errorf("the variable %s, which secretEnv names, is not set; %s", variable, secretAdvice)
	}
	for _, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		// Without the prefix, the words of a passphrase could pass for several secrets.
		if err != nil || len(secrets) > 1 && !strings.HasPrefix(secret, secretPrefix) {
			return fmt.Errorf("the secret in %s is not %s followed by base64; %s", variable, secretPrefix, secretAdvice)
		}
		c.signers = append(c.signers, signer)
		if len(strings.TrimPrefix(secret, secretPrefix)) < base64.StdEncoding.EncodedLen(leastSecretBytes) {
			c.warnings = append(c.warnings,
				fmt.Sprintf("the secret in %s is shorter than %d bytes; %s", variable, leastSecretBytes, secretAdvice))
		}
	}
	return nil
}
