package main

import (
	"strings"
	"testing"

	"github.com/agora/agora/agora"
	"github.com/agora/agora/internal/testing/mqtttest"
	"github.com/agora/agora/internal/testing/worktest"
)

const (
	heraklion = "/v1/agoras/heraklion"
	xenos     = heraklion + "/conversations/xenos"
)

func TestAnOutsideSellerSellsToXenos(t *testing.T) {
	w := worktest.Heraklion(t).Set("heraklion/agora.JSON", `{"replyTimeout": "1m"}`)
	s := serve(t, w.Dir)
	s.call(200, "GET /readyz")
	nikos := mqtttest.Dial(t, s.mqtt, "heraklion", "nikos")
	nikos.Send(`{"id":"a","action":"REGISTER","catalog":[{"item":"black olives"}]}`)
	equal(t, "replyTo", nikos.Expect(agora.ActionAnswer).ReplyTo, "a")

	s.call(202, "POST "+xenos+"/run")
	query := nikos.Expect(agora.ActionQuery)
	equal(t, "query", query.From+" "+query.Topic, "Xenos black olives")
	equal(t, "quantity", query.Quantity, int64(4))
	nikos.Sendf(`{"id":"b","action":"OFFER","replyTo":%q,"offers":[{"items":[{"item":"black olives","quantity":4}],`+
		`"total":"1.50","final":true}]}`, query.ID)
	nikos.Expect(agora.ActionAnswer)
	receipt := nikos.Expect(agora.ActionReceipt).Receipt
	equal(t, "receipt", receipt.Buyer+" "+receipt.Seller+" "+receipt.Total.String(), "Xenos nikos 1.50")

	summary := s.call(200, "POST "+xenos+"/run?wait=true")
	equal(t, "state", summary["state"], "success")
	equal(t, "spent", summary["spent"], "19.00")

	s.call(204, "DELETE "+xenos)
	s.call(404, "GET "+xenos)
	equal(t, "receipts", len(s.call(200, "GET "+heraklion+"/receipts")["items"].([]any)), 3)
	s.stop()
}

func TestWhatWasAcknowledgedSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	s := serve(t, dir)
	s.call(200, "POST "+xenos)
	s.call(200, "POST "+xenos)
	equal(t, "spent", s.call(200, "POST "+xenos, "Idempotency-Key", "third")["spent"], "12.00")
	s.kill()

	s = serve(t, dir)
	equal(t, "steps of the repeated call", s.call(200, "POST "+xenos, "Idempotency-Key", "third")["steps"], 3.0)
	equal(t, "steps", s.call(200, "GET "+xenos)["steps"], 3.0)
	equal(t, "spent", s.call(200, "POST "+xenos+"/run?wait=true")["spent"], "19.50")
}

func TestTheServerGuardsItsWorkspace(t *testing.T) {
	w := worktest.Heraklion(t).
		With(worktest.Files{"broken/states.JSON": "{\n\"initial\": \"nowhere\", \"states\": [\"a\"], \"transitions\": []}"})
	s := serve(t, w.Dir)
	if !strings.Contains(s.greeting, "broken/states.JSON:2:") {
		t.Errorf("the fault is not reported:\n%s", s.greeting)
	}
	equal(t, "code", s.call(409, "GET /v1/agoras/broken")["code"], "bad_configuration")

	second := command(t, w.Dir, "serve", "--http", "127.0.0.1:0", "--mqtt", "127.0.0.1:0")
	output, _ := second.CombinedOutput()
	if second.ProcessState.ExitCode() != exitUnfinished || !strings.Contains(string(output), "in use by another server") {
		t.Errorf("a second server ended with %v:\n%s", second.ProcessState, output)
	}

	s.call(403, "POST "+xenos, "Host", "shop.example")
	s.call(403, "POST "+xenos, "Origin", "http://shop.example")
	s.call(404, "GET "+xenos)
	equal(t, "result", s.call(200, `POST /v1/expressions {"value": "$a > 5", "variables": {"a": 6}}`)["result"], true)
	s.stop()
}
