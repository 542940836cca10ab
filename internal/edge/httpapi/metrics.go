package httpapi

import (
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (s *server) addMetrics() {
	const path = "/metrics"
	if s.Metrics == nil {
		s.Metrics = prometheus.NewRegistry()
	}
	s.router.Method(http.MethodGet, path, promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{}))
	s.api.OpenAPI().AddOperation(&huma.Operation{
		Method: http.MethodGet, Path: path, OperationID: "getMetrics", Tags: []string{"server"}, Summary: "Read this server's metrics",
		Responses: map[string]*huma.Response{"200": {
			Description: "Prometheus's text format.",
			Content:     map[string]*huma.MediaType{"text/plain": {Schema: &huma.Schema{Type: huma.TypeString}}},
		}},
	})
}
