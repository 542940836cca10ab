package httpapi

import "github.com/agora/agora/executor"

const agoraPath = "/v1/agoras/{agora}"

// The types in this file are exported because huma reads only exported embedded structs.

// InAgora is the part of a path that names an agora.
type InAgora struct {
	Agora string `path:"agora" doc:"The agora's name or id." example:"heraklion"`
}

// OfAgent is the part of a path that names an agent.
type OfAgent struct {
	InAgora
	Agent string `path:"agent" doc:"The agent's name or id." example:"Xenos"`
}

// Paging is the query of a list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"100" doc:"The most items on a page."`
	Cursor string `query:"cursor" doc:"The next of the page before."`
}

func (p Paging) page() executor.Page { return executor.Page{After: p.Cursor, Limit: p.Limit} }
