package mqttapi

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
)

func (b *Bridge) registerMetrics(r prometheus.Registerer) error {
	b.turnedAway = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "agora_mqtt_turned_away_total",
		Help: "Messages refused for their size or rate before they reached a market, by code.",
	}, []string{"code"})
	if r == nil {
		return nil
	}
	inbox := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "agora_mqtt_inbox_depth", Help: "Messages taken from the broker and not yet stored.",
	}, b.inbox.depth)
	return errors.Join(r.Register(b.turnedAway), r.Register(inbox))
}
