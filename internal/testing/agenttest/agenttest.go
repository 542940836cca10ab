// Package agenttest lets a test's own binary be an outside agent that follows a script.
package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"github.com/agora/agora/agora"
)

const marker = "be-an-agent"

// Command returns a command line for an agent whose script is words, which are done in order:
//
//	mqtt       go on over MQTT, without waiting for replies
//	status     send STATUS
//	ask        ask every seller for a fig
//	buy        buy the cheapest offer of the last reply
//	wait       wait until 2025-03-05
//	nap        wait for the default time
//	leave      send LEAVE
//	blab       put the token into a message and into both streams
//	garble     send a message that is not UTF-8
//	register   list figs
//	sell       offer a fig for 1.50 to everyone who asks, for ever
//	chatter    send STATUS for ever
//	dawdle     sleep for a moment of random length
//	hang       sleep for ever
//	crash      exit with 3
func Command(script string) string {
	self, err := os.Executable()
	must(err)
	return fmt.Sprintf(`"%s" %s %s`, self, marker, script)
}

// Main must begin TestMain. It does not return in a process that Command has started.
func Main() {
	if len(os.Args) < 2 || os.Args[1] != marker {
		// Under the race detector, each process that the tests start would otherwise sleep for a second as it exits.
		must(os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0"))
		return
	}
	a := new(actor)
	for _, word := range os.Args[2:] {
		a.do(word)
	}
	os.Exit(0)
}

type actor struct {
	sent   int
	broker mqtt.Client
	offers []agora.Offer
}

func (a *actor) do(word string) {
	switch token := os.Getenv("AGORA_AGENT_TOKEN"); word {
	case "mqtt":
		a.connect()
	case "status", "leave":
		a.send(`"action":%q`, strings.ToUpper(word))
	case "ask":
		a.offers = a.send(`"action":"QUERY","targetAgent":"*","topic":"fig"`).Offers
	case "buy":
		a.buy()
	case "wait":
		a.send(`"action":"WAIT","until":"2025-03-05T00:00:00Z"`)
	case "nap":
		a.send(`"action":"WAIT"`)
	case "blab":
		fmt.Println(token)
		log.Println(token)
		a.send(`"action":"QUERY","targetAgent":"*","topic":"fig","text":%q`, token)
	case "garble":
		a.send(`"action":"QUERY","topic":"%s"`, "\xff")
	case "register":
		a.send(`"action":"REGISTER","catalog":[{"item":"fig"}]`)
	case "sell":
		a.sell()
	case "chatter":
		for {
			a.do("status")
		}
	case "dawdle":
		time.Sleep(rand.N(60 * time.Millisecond))
	case "hang":
		time.Sleep(time.Hour)
	case "crash":
		fmt.Fprintln(os.Stderr, "out of <figs>")
		os.Exit(3)
	default:
		log.Fatalf("there is no step %q", word)
	}
}

func (a *actor) connect() {
	a.broker = mqtt.NewClient(mqtt.NewClientOptions().AddBroker(os.Getenv("AGORA_BROKER")).SetClientID("actor").
		SetUsername(os.Getenv("AGORA_AGENT")).SetPassword(os.Getenv("AGORA_AGENT_TOKEN")))
	await(a.broker.Connect())
}

func (a *actor) buy() {
	if len(a.offers) > 0 {
		best := slices.MinFunc(a.offers, func(x, y agora.Offer) int {
			return cmp.Or(x.Total.Compare(y.Total), strings.Compare(x.Seller, y.Seller))
		})
		a.send(`"action":"BUY","offerId":%q`, best.ID)
	}
}

func (a *actor) sell() {
	var inbox struct {
		Items []agora.Message
		Next  string
	}
	for {
		inbox.Items = nil
		call(http.MethodGet, "/inbox?wait=30&cursor="+inbox.Next, "", &inbox)
		for _, m := range inbox.Items {
			if m.Action == agora.ActionQuery {
				a.send(`"action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"fig"}],"total":"1.50","final":true}]`, m.ID)
			}
		}
	}
}

func (a *actor) send(format string, args ...any) (reply agora.Message) {
	a.sent++
	message := `{"id":"` + strconv.Itoa(a.sent) + `",` + fmt.Sprintf(format, args...) + "}"
	if a.broker != nil {
		topic := "agora/v1/" + os.Getenv("AGORA_AGORA") + "/from/" + os.Getenv("AGORA_AGENT")
		await(a.broker.Publish(topic, 1, false, message))
		return reply
	}
	var answer struct{ Replies []agora.Message }
	call(http.MethodPost, "/messages", message, &answer)
	return answer.Replies[0]
}

func call(method, path, body string, answer any) {
	request, err := http.NewRequest(method, os.Getenv("AGORA_AGENT_URL")+path, strings.NewReader(body))
	must(err)
	request.Header.Set("Authorization", "Bearer "+os.Getenv("AGORA_AGENT_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	must(err)
	data, err := io.ReadAll(response.Body)
	must(cmp.Or(err, response.Body.Close()))
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", response.Status, data)
	}
	must(json.Unmarshal(data, answer))
}

func await(token mqtt.Token) {
	token.Wait()
	must(token.Error())
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
