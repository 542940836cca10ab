package magentic

import "github.com/agora/agora/internal/config"

// WriteTo adds the conversion to a workspace as a new agora: all of it, or nothing.
func (c *Conversion) WriteTo(workspace *config.Workspace, dir, name string) (folder string, err error) {
	return workspace.AddAgora(dir, name, config.NewAgora{Files: c.Files, Origins: c.Origins})
}
