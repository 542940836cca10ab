package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

var (
	queueDepth = prometheus.NewDesc("agora_queue_depth",
		"What waits in a queue: evaluations (conversations that wait for a model or a seller), outbox or files.",
		[]string{"agora", "queue"}, nil)
	fileLag = prometheus.NewDesc("agora_file_lag_seconds",
		"How long the conversation file that is furthest behind has been so.", []string{"agora"}, nil)
	writesWaiting = prometheus.NewDesc("agora_writes_waiting", "Writes that are not yet committed.", nil, nil)
)

// Backlog is the work that waits in one agora.
type Backlog struct {
	Agora string
	// Queues lacks those that the database could not tell.
	Queues  map[string]int64
	FileLag time.Duration
}

// ReadBacklogs returns the agoras' backlogs, and the number of writes that wait.
type ReadBacklogs func() (agoras []Backlog, writes int64)

// Describe implements [prometheus.Collector].
func (ReadBacklogs) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- queueDepth
	descriptions <- fileLag
	descriptions <- writesWaiting
}

// Collect implements [prometheus.Collector].
func (read ReadBacklogs) Collect(values chan<- prometheus.Metric) {
	agoras, writes := read()
	values <- prometheus.MustNewConstMetric(writesWaiting, prometheus.GaugeValue, float64(writes))
	for _, backlog := range agoras {
		values <- prometheus.MustNewConstMetric(fileLag, prometheus.GaugeValue, backlog.FileLag.Seconds(), backlog.Agora)
		for queue, depth := range backlog.Queues {
			values <- prometheus.MustNewConstMetric(queueDepth, prometheus.GaugeValue, float64(depth), backlog.Agora, queue)
		}
	}
}
