package tuning

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// isFresh reports whether the test is in a process that has not yet collected. If not, it runs the test in one.
func isFresh(t *testing.T, gogc string) bool {
	if os.Getenv("FRESH") != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "FRESH=1", "GOGC="+gogc)
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return false
}

func TestCollectionStaysOff(t *testing.T) {
	if isFresh(t, "off") {
		DelayFirstCollection(16 << 20)
		if goal := metric("/gc/heap/goal:bytes"); goal < 1<<40 {
			t.Errorf("the heap has a goal of %d bytes", goal)
		}
	}
}

var model []byte

func TestACollectionUnderWayIsTheFirst(t *testing.T) {
	if isFresh(t, "123") {
		model = make([]byte, 100<<20)
		DelayFirstCollection(16 << 20)
		if got := metric("/gc/gogc:percent"); got != 123 {
			t.Errorf("GOGC is %d beside a model of %d bytes", got, len(model))
		}
	}
}

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	if !isFresh(t, "123") {
		return
	}
	for _, bytes := range []int{64 << 20, 16 << 20} {
		DelayFirstCollection(bytes)
		if room := int(metric("/gc/heap/goal:bytes")) - bytes; room < -1<<20 || room > firstGoal {
			t.Fatalf("the heap's goal is %d bytes from the %d asked for", room, bytes)
		}
	}
	collectAndAwait(t, 123)
	DelayFirstCollection(64 << 20)
	if got := metric("/gc/gogc:percent"); got != 123 {
		t.Errorf("GOGC is %d after a late call", got)
	}
}

func TestFilesKeepTheDelayAndThenCollectSooner(t *testing.T) {
	if isFresh(t, "") {
		DelayFirstCollection(16 << 20)
		ForFiles()
		if goal := metric("/gc/heap/goal:bytes"); goal < 15<<20 {
			t.Errorf("the heap's goal fell to %d bytes", goal)
		}
		collectAndAwait(t, 70)
	}
}

func collectAndAwait(t *testing.T, percent uint64) {
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); metric("/gc/gogc:percent") != percent; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("GOGC did not return to %d", percent)
		}
	}
}
