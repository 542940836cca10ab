// Package deploy embeds the files that the compose file mounts.
package deploy

import "embed"

// Mosquitto holds the folder mosquitto, with the broker's configuration and its access rules.
//
//go:embed mosquitto
var Mosquitto embed.FS
