package mqttapi

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/agora/agora/internal/testing/mqtttest"
)

func TestRivalsBackOffToTheLongestPause(t *testing.T) {
	var rivals [2]takeovers
	var lasted, elapsed time.Duration
	reconnects := 0
	for ; elapsed < 10*time.Minute; reconnects++ {
		// One's link lasts for as long as the other pauses.
		lasted = rivals[reconnects%2].note(lasted)
		elapsed += lasted
	}
	if reconnects > 50 || lasted != longestTakeoverPause || !rivals[0].suspected() || !rivals[1].suspected() {
		t.Errorf("after %d reconnects in %s: %+v", reconnects, elapsed, rivals)
	}
	if pause := rivals[0].note(2 * time.Minute); pause != firstPause || rivals[0].suspected() {
		t.Errorf("after a sound link: %+v", rivals[0])
	}
}

func TestARegularCutIsNoRival(t *testing.T) {
	var seen takeovers
	for range 20 {
		if pause := seen.note(10 * time.Second); pause != firstPause || seen.suspected() {
			t.Fatalf("got %+v", seen)
		}
	}
}

func TestTwoServersWithOneClientIDNameTheCause(t *testing.T) {
	t.Parallel()
	mqtttest.EachMosquitto(t, func(t *testing.T, mosquitto mqtttest.Installation) {
		r, o := newMosquittoRig(t, mosquitto, bazaar())
		rival := &rig{T: t, dir: t.TempDir()}
		rival.open()
		o.Patient = true
		r.connectWith(o)
		rival.connectWith(o)
		for _, server := range []*rig{r, rival} {
			server.awaitLog("another server uses the same client id")
			server.await("readiness to name the cause", func() bool { return errors.Is(server.bridge.Ready(), errSameClientID) })
		}
		rival.bridge.Close()
		r.awaitReady(true)
		r.sellToXenos(r.seller("nikos"))
	})
}

func TestRestartsOfTheBrokerAreNoRival(t *testing.T) {
	r, o := newMosquittoRig(t, mqtttest.Installation{}, bazaar())
	r.connectWith(o)
	for n := range suspectAfter + 1 {
		r.mosquitto.Stop()
		r.await("a failed attempt", func() bool { return strings.Count(r.logged.String(), "attempt=1\n") > n })
		r.mosquitto.Start()
		r.awaitReady(true)
	}
	if strings.Contains(r.logged.String(), "client id") {
		t.Error("a rival was suspected")
	}
}
