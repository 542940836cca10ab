package mqttapi

import (
	"crypto/tls"
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/edge/mailbox"
	"github.com/agora/agora/internal/testing/mqtttest"
)

// newMosquittoRig returns a rig on the shipped Mosquitto configuration, and how the server logs in.
func newMosquittoRig(t *testing.T, mosquitto mqtttest.Installation, configurations files) (*rig, Options) {
	t.Helper()
	r := newMarket(t, configurations)
	r.mosquitto = mosquitto.Start(t, clientID, "nikos", "other", "ann")
	return r, Options{Broker: r.mosquitto.URL, Username: clientID, Password: mqtttest.Password(clientID)}
}

// onBothBrokers runs a test on connected rigs.
func onBothBrokers(t *testing.T, configurations files, rate float64, test func(*rig)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		r := newRig(t, configurations)
		o := Options{Limits: mailbox.NewLimits(rate)}
		o.Broker, o.Username, o.Password, o.TLS = r.broker.Client()
		r.connectWith(o)
		test(r)
	})
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		r, o := newMosquittoRig(t, mosquitto, configurations)
		o.Limits = mailbox.NewLimits(rate)
		r.connectWith(o)
		test(r)
	})
}

func (r *rig) sellToXenos(nikos *mqtttest.Agent) {
	r.Helper()
	r.start("Xenos")
	nikos.Sendf(offer, "b", nikos.Expect(agora.ActionQuery).ID)
	r.expectAnswerTo(nikos, "b")
	nikos.Expect(agora.ActionReceipt)
	if summary := r.finish("Xenos"); summary.State != "success" {
		r.Errorf("Xenos ended in %s", summary.State)
	}
}

func TestSaleOverMosquitto(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		for name, adapt := range map[string]func(*Options, *mqtttest.MosquittoBroker){
			"password": func(*Options, *mqtttest.MosquittoBroker) {},
			"password in the URL": func(o *Options, m *mqtttest.MosquittoBroker) {
				*o = Options{Broker: "mqtt://" + o.Username + ":" + o.Password + "@" + m.Addr}
			},
			"TLS":       func(o *Options, m *mqtttest.MosquittoBroker) { o.Broker, o.TLS = m.TLSURL, m.Certificate.Client },
			"WebSocket": func(o *Options, m *mqtttest.MosquittoBroker) { o.Broker = m.WebSocketURL },
			"WebSocket over TLS": func(o *Options, m *mqtttest.MosquittoBroker) {
				o.Broker, o.TLS = m.SecureWebSocketURL, m.Certificate.Client
			},
		} {
			t.Run(name, func(t *testing.T) {
				r, o := newMosquittoRig(t, mosquitto, bazaar())
				adapt(&o, r.mosquitto)
				if o.Broker == "" {
					t.Skip("this Mosquitto was built without WebSocket")
				}
				r.connectWith(o)
				r.sellToXenos(r.seller("nikos"))
			})
		}
	})
}

func TestEveryMosquittoListenerKeepsTheServersSession(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		r, o := newMosquittoRig(t, mosquitto, bazaar())
		r.connectWith(o)
		link, m := r.bridge.link.Load(), r.mosquitto
		for _, url := range m.URLs() {
			nikos := mqtttest.Dial(t, url, "bazaar", "nikos",
				mqtttest.ClientID(clientID), mqtttest.Login("nikos", mqtttest.Password("nikos")),
				mqtttest.TLS(m.Certificate.Client))
			r.expectNothingMore(nikos)
			nikos.Close()
		}
		r.must(link.err())
	})
}

func TestMosquittoRestartLosesNothing(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		r, o := newMosquittoRig(t, mosquitto, bazaar())
		r.connectWith(o)
		r.dial("nikos", mqtttest.Persistent("shop")).Close()
		r.mosquitto.Stop()
		r.awaitReady(false)
		r.post("nikos", "in the outbox")
		r.mosquitto.Start()
		r.awaitReady(true)
		r.awaitEmptyOutbox()

		r.bridge.Close()
		other := r.dial("other", mqtttest.Persistent("shop"))
		other.Send(`{"id":"at the broker","action":"REGISTER"}`)
		r.mosquitto.Restart()
		r.connectWith(o)
		r.expectAnswerTo(r.dial("other", mqtttest.Persistent("shop")), "at the broker")
		nikos := r.dial("nikos", mqtttest.Persistent("shop"))
		r.expectAnswerTo(nikos, "in the outbox")
		nikos.Send(register)
		r.expectAnswerTo(nikos, "a")
		r.sellToXenos(nikos)
	})
}

func TestRetainedCommandIsIgnoredOnMosquitto(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		r, o := newMosquittoRig(t, mosquitto, bazaar())
		nikos := r.dial("nikos")
		nikos.Retain(mqtttest.Topic("bazaar", "from", "nikos"), register)
		r.connectWith(o)
		r.expectNothingMore(nikos)
		if r.listed("nikos") {
			t.Error("the retained REGISTER was carried out")
		}
	})
}

func TestPatientBridgeWaitsForItsBroker(t *testing.T) {
	r, o := newMosquittoRig(t, mqtttest.Installation{}, bazaar())
	r.mosquitto.Stop()
	o = Options{Broker: "tcp://" + o.Username + ":" + o.Password + "@" + r.mosquitto.Addr}
	_, impatient := Connect(t.Context(), r.executor, o)
	o.Patient = true
	r.connectWith(o)
	r.awaitLog("cannot connect")
	for _, err := range []error{impatient, r.bridge.Ready()} {
		if err == nil || strings.Contains(err.Error()+r.logged.String(), mqtttest.Password(clientID)) {
			t.Errorf("got %v", err)
		}
	}

	r.mosquitto.Start()
	r.awaitReady(true)
	r.sellToXenos(r.seller("nikos"))
}

func TestPatienceDoesNotCoverWrongSettings(t *testing.T) {
	r, good := newMosquittoRig(t, mqtttest.Installation{}, bazaar())
	m := r.mosquitto
	for _, c := range []struct {
		Options
		want string
	}{
		{Options{Broker: m.URL}, "not Authorized"},
		{Options{Broker: m.URL, Username: clientID, Password: "guess"}, "not Authorized"},
		{Options{Broker: m.URL, Password: good.Password}, "needs a user name"},
		{Options{Broker: m.TLSURL}, "certificate"},
		{Options{Broker: m.SecureWebSocketURL, TLS: &tls.Config{}}, "certificate"},
		{Options{Broker: m.URL, TLS: m.Certificate.Client}, "has no TLS"},
	} {
		c.Patient = true
		b, err := Connect(t.Context(), r.executor, c.Options)
		if err == nil {
			b.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.Options, err, c.want)
		}
	}
}

func TestClientOptions(t *testing.T) {
	for o, want := range map[*Options][3]string{
		{Broker: "mqtt://example.org"}:                          {"mqtt://example.org:1883"},
		{Broker: "SSL://a:p%40ss@[::1]"}:                        {"ssl://[::1]:8883", "a", "p@ss"},
		{Broker: "wss://a:b@example.org/mqtt", Password: "c"}:   {"wss://example.org:443/mqtt", "a", "c"},
		{Broker: "tls://a:b@example.org:1", Username: "server"}: {"tls://example.org:1", "server", "b"},
	} {
		options, err := o.ClientOptions("moe")
		if err != nil {
			t.Fatal(err)
		}
		if got := [3]string{options.Servers[0].String(), options.Username, options.Password}; got != want ||
			options.ClientID != "moe" {
			t.Errorf("%s: got %q as %s, want %q", o.Broker, got, options.ClientID, want)
		}
	}
}
