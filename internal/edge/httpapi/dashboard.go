package httpapi

import (
	"net/http"

	"github.com/go-chi/chi/v5/middleware"

	"github.com/agora/agora/web"
)

// addDashboard serves the page and its files, which hold no data and so need no token.
func (s *server) addDashboard() {
	s.addWatching()
	files := s.router.With(middleware.Compress(5, "text/css", "text/javascript"))
	for path, file := range web.Files() {
		files.Method(http.MethodGet, path, file)
	}
}

func isDashboard(path string) bool {
	_, found := web.Files()[path]
	return found
}
