package httpapi

import (
	"cmp"
	"errors"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

func noRoute(w http.ResponseWriter, r *http.Request) {
	newProblem(codeNoRoute, "there is no route %.200q: %s lists them", r.URL.Path, openAPIPath).write(w)
}

func (s *server) wrongMethod(w http.ResponseWriter, r *http.Request) {
	allowed := strings.Join(s.methodsOf(cmp.Or(r.URL.RawPath, r.URL.Path)), ", ")
	if allowed == "" {
		// chi comes here with any path if it does not know the method.
		noRoute(w, r)
		return
	}
	w.Header().Set("Allow", allowed)
	newProblem(codeWrongMethod, "%.200q takes %s, not %.20s", r.URL.Path, allowed, r.Method).write(w)
}

func (s *server) methodsOf(path string) (methods []string) {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, path) {
			methods = append(methods, method)
		}
	}
	return methods
}

func (s *server) recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		watched := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
				panic(cause)
			}
			s.Logger.Error("a request panicked", "method", r.Method, "path", r.URL.Path, "panic", cause, "stack", string(debug.Stack()))
			if watched.Status() != 0 {
				// Only a broken connection tells the client that the answer is incomplete.
				panic(http.ErrAbortHandler)
			}
			newProblem(codeInternal, "%s %.200s failed: %v", r.Method, r.URL.Path, cause).write(w)
		}()
		next.ServeHTTP(watched, r)
	})
}
