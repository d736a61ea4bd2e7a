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

// The test runs in a process of its own, which has not yet collected.
func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	const usual = "123"
	if os.Getenv("GOGC") != usual {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GOGC="+usual)
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	for _, bytes := range []int{64 << 20, 16 << 20} {
		DelayFirstCollection(bytes)
		if room := int(metric("/gc/heap/goal:bytes")) - bytes; room < -1<<20 || room > firstGoal {
			t.Fatalf("the heap's goal is %d bytes from the %d asked for", room, bytes)
		}
	}
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); metric("/gc/gogc:percent") != 123; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("GOGC did not return to the user's value")
		}
	}
	DelayFirstCollection(64 << 20)
	if got := metric("/gc/gogc:percent"); got != 123 {
		t.Errorf("GOGC is %d after a late call", got)
	}
}
