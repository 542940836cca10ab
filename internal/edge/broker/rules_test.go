package broker

import (
	"errors"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/agora/agora/internal/access"
	"github.com/agora/agora/internal/testing/mqtttest"
)

const (
	theServer = "agora-server"
	events    = "agora/v1/bazaar/events"
)

func topic(channel, agent string) string { return mqtttest.Topic("bazaar", channel, agent) }

// guarded is a broker with the users agora-server, viewer, nikos and moe.
type guarded struct {
	*testing.T
	url, serverURL string
	logins         map[string]mqtttest.Option
}

func onBothBrokers(t *testing.T, test func(guarded)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		b, keeper := startGuarded(t)
		url, user, password, _ := b.Client()
		test(guarded{t, b.Addr(), url, map[string]mqtttest.Option{
			theServer: mqtttest.Login(user, password),
			"viewer":  mqtttest.Login("viewer", create(t, keeper, access.Viewer, "", "")),
			"nikos":   mqtttest.Login("nikos", create(t, keeper, access.Agent, "bazaar", "nikos")),
			"moe":     mqtttest.Login("moe", create(t, keeper, access.Agent, "bazaar", "moe")),
		}})
	})
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		users := []string{theServer, "viewer", "nikos", "moe"}
		m, logins := mosquitto.Start(t, users...), map[string]mqtttest.Option{}
		for _, user := range users {
			logins[user] = mqtttest.Login(user, mqtttest.Password(user))
		}
		test(guarded{t, m.URL, m.URL, logins})
	})
}

func (g guarded) connect(user string, options ...mqtttest.Option) *mqtttest.Client {
	g.Helper()
	url := g.url
	if user == theServer {
		url = g.serverURL
	}
	c, err := mqtttest.Connect(g.T, url, append(options, g.logins[user])...)
	if err != nil {
		g.Fatalf("%s cannot connect: %v", user, err)
	}
	return c
}

func (g guarded) listen(user, filter string, options ...mqtttest.Option) *mqtttest.Client {
	g.Helper()
	c := g.connect(user, options...)
	if !c.Listen(filter) {
		g.Fatalf("%s cannot subscribe to %s", user, filter)
	}
	return c
}

func expect(t *testing.T, c *mqtttest.Client, want string) {
	t.Helper()
	if got := string(c.Receive()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// rules has the one writer and the one reader of each topic.
var rules = []struct{ topic, writer, reader string }{
	{topic("from", "nikos"), "nikos", theServer},
	{topic("presence", "nikos"), "nikos", theServer},
	{topic("to", "nikos"), theServer, "nikos"},
	{events, theServer, "viewer"},
}

func TestOnlyItsWriterCanWriteATopic(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		clients := map[string]*mqtttest.Client{}
		for user := range g.logins {
			clients[user] = g.connect(user)
		}
		for _, rule := range rules {
			clients[rule.reader].Listen(rule.topic)
			for _, user := range []string{"nikos", "moe", "viewer"} {
				if user != rule.writer {
					clients[user].Publish(rule.topic, "forged by "+user)
				}
			}
			clients[rule.writer].Publish(rule.topic, rule.topic)
			expect(g.T, clients[rule.reader], rule.topic)
		}
	})
}

func TestViewerIsNoAgent(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		server, viewer := g.listen(theServer, "agora/v1/+/+/+"), g.connect("viewer")
		viewer.Publish(topic("from", "viewer"), "a command")
		viewer.Publish(topic("presence", "viewer"), "online")
		g.connect("nikos").Publish(topic("from", "nikos"), "genuine")
		expect(g.T, server, "genuine")
	})
}

func TestNobodyElseCanReadATopic(t *testing.T) {
	wildcards := []string{
		"#", "agora/#", "agora/v1/+/+/+", "agora/v1/+/to/+", "agora/v1/+/events", "agora/v1/bazaar/to/*", "agora/>",
		"$MQTT/sub/#", "$JS/#", "$SYS/#",
	}
	onBothBrokers(t, func(g guarded) {
		clients := map[string]*mqtttest.Client{theServer: g.connect(theServer), "nikos": g.connect("nikos")}
		for snoop, own := range map[string]string{"moe": topic("to", "moe"), "viewer": events} {
			writeSecrets := func() {
				for _, rule := range rules {
					if rule.reader != snoop {
						clients[rule.writer].Retain(rule.topic, "the secret of "+rule.topic)
					}
				}
			}
			clients[theServer].Retain(events, "")
			writeSecrets()
			c := g.listen(snoop, own)
			for _, rule := range rules {
				c.Listen(rule.topic)
			}
			for _, filter := range wildcards {
				c.Listen(filter)
			}
			writeSecrets()
			clients[theServer].Publish(own, "its own")
			expect(g.T, c, "its own")
			c.Close()
		}
	})
}

func TestOthersCannotRetainOnATopic(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		g.connect("moe").Retain(topic("to", "nikos"), "forged")
		nikos := g.listen("nikos", topic("to", "nikos"))
		g.connect(theServer).Publish(topic("to", "nikos"), "genuine")
		expect(g.T, nikos, "genuine")
	})
}

func TestLastWillFollowsTheRules(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		server := g.listen(theServer, "agora/v1/+/+/+")
		g.connect("moe", mqtttest.Will(topic("presence", "nikos"), "forged")).Vanish()
		g.connect("viewer", mqtttest.Will(topic("from", "nikos"), "forged")).Vanish()
		g.connect("nikos", mqtttest.Will(topic("presence", "nikos"), "discarded")).Close()
		g.connect("nikos", mqtttest.Will(topic("presence", "nikos"), "offline")).Vanish()
		expect(g.T, server, "offline")
	})
}

func TestClientIDTakesOverNoSession(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		server := g.listen(theServer, "agora/v1/+/from/+", mqtttest.Persistent(theServer))
		g.listen("nikos", topic("to", "nikos"), mqtttest.Persistent("nikos")).Close()
		server.Publish(topic("to", "nikos"), "kept")
		for _, id := range []string{theServer, "nikos", pass("agent/bazaar/nikos").session("nikos")} {
			g.connect("moe", mqtttest.Persistent(id)).Close()
			g.connect("viewer", mqtttest.ClientID(id)).Close()
		}

		nikos := g.connect("nikos", mqtttest.Persistent("nikos"))
		expect(g.T, nikos, "kept")
		g.connect("moe", mqtttest.ClientID("nikos")).Close()
		nikos.Publish(topic("from", "nikos"), "both still connected")
		expect(g.T, server, "both still connected")
	})
}

func TestBadLoginsAreRefused(t *testing.T) {
	onBothBrokers(t, func(g guarded) {
		for _, url := range []string{g.url, g.serverURL} {
			for _, login := range [][2]string{
				{"", ""}, {"nikos", ""}, {"nikos", "guess"}, {theServer, "guess"}, {string(unrestricted), "guess"},
			} {
				expectRefusal(g.T, url, mqtttest.Login(login[0], login[1]))
			}
		}
	})
}

func expectRefusal(t *testing.T, url string, options ...mqtttest.Option) {
	t.Helper()
	if _, err := mqtttest.Connect(t, url, options...); !errors.Is(err, packets.ErrorRefusedNotAuthorised) {
		t.Errorf("got %v, want a refusal", err)
	}
}
