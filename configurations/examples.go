// Package configurations embeds the example agoras.
package configurations

import (
	"embed"
	"io/fs"
)

//go:embed models.JSON boqueria heraklion kiosk portobello stationers toyosu
//go:embed bad-sellers.JSON wharf
//go:embed vendue wheatpit
var files embed.FS

// Examples is a configurations folder that holds the examples and their models.JSON.
var Examples fs.FS = files
