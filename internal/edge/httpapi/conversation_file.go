package httpapi

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/agora/agora/executor"
)

// getConversation sends a conversation file in parts, so that a large one is never in memory whole.
func (s *server) getConversation(ctx context.Context, in *OfAgent) (*huma.StreamResponse, error) {
	return &huma.StreamResponse{Body: func(stream huma.Context) {
		_, w := humachi.Unwrap(stream)
		file := fileResponse{server: s, w: w}
		err := s.executor.StreamFile(ctx, in.Agent, in.Agora, file.add)
		if err == nil {
			file.pending.WriteString("]}\n")
			err = s.push(w, &file.pending)
		}
		if err == nil {
			return
		}
		if file.begun {
			s.Logger.Debug("a conversation was not sent whole", "agora", in.Agora, "agent", in.Agent, "error", err)
			// The status is sent, so only a broken connection can tell the client that the file is incomplete.
			panic(http.ErrAbortHandler)
		}
		s.problemOf(ctx, "getConversation", err).write(w)
	}}, nil
}

// fileResponse writes the JSON of an executor.File from its parts.
type fileResponse struct {
	server    *server
	w         http.ResponseWriter
	pending   bytes.Buffer
	begun     bool
	separator string
}

func (f *fileResponse) add(part executor.File) error {
	if !f.begun {
		if err := writeJSON(&f.pending, part.Summary); err != nil {
			return err
		}
		f.drop("}\n")
		f.pending.WriteString(`,"conversation":[`)
		f.w.Header().Set("Content-Type", jsonType)
		f.begun = true
	}
	for _, entry := range part.Conversation {
		f.pending.WriteString(f.separator)
		if err := writeJSON(&f.pending, entry); err != nil {
			return err
		}
		f.drop("\n")
		f.separator = ","
	}
	return f.server.push(f.w, &f.pending)
}

func (f *fileResponse) drop(suffix string) { f.pending.Truncate(f.pending.Len() - len(suffix)) }
