package store

import (
	"strings"
	"testing"
)

func TestAgorasAndTheirAgentsTakeTurns(t *testing.T) {
	var q fairQueue
	names, writes := map[*write]string{}, map[string]*write{}
	shareOf := func(name string) Share { return Share{Lane: name[:1], Agent: name[1:2]} }
	for name := range strings.FieldsSeq("Ax1 Ax2 Ax3 Ax4 Ay1 Ay2 Az1 Bx1 Bx2 Cx1") {
		request := new(write)
		names[request], writes[name] = name, request
		q.push(shareOf(name), request)
	}
	for _, name := range []string{"Ax3", "Cx1"} {
		if !q.withdraw(shareOf(name), writes[name]) {
			t.Errorf("%s cannot be withdrawn", name)
		}
	}
	var order []string
	for request := q.pop(); request != nil; request = q.pop() {
		order = append(order, names[request])
	}
	if got := strings.Join(order, " "); got != "Ax1 Bx1 Ay1 Bx2 Az1 Ax2 Ay2 Ax4" {
		t.Errorf("the order is %s", got)
	}
	if q.withdraw(shareOf("Ax1"), writes["Ax1"]) {
		t.Error("a write that was taken has been withdrawn")
	}
}
