// Package tuning fits Go's garbage collector and the system's scheduler to the job at hand. It changes no answer.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"
)

// ForFiles prepares this process, and the plugins that it starts afterwards, for work where throughput and memory
// count for more than latency. Live play keeps the defaults, which interrupt it less.
func ForFiles() {
	const percent = 70
	if os.Getenv("GOGC") == "" {
		setUsual(percent)
		_ = os.Setenv("GOGC", strconv.Itoa(percent)) // it fails only for a malformed name
	}
	scheduleAsBatch()
}

// firstGoal is the size of heap at which Go first collects, with a GOGC of 100. It scales with GOGC.
const firstGoal = 4 << 20

var delay struct {
	sync.Mutex
	active bool
	usual  int // the GOGC to return to
}

func setUsual(percent int) {
	delay.Lock()
	defer delay.Unlock()
	if delay.usual = percent; !delay.active {
		debug.SetGCPercent(percent)
	}
}

// DelayFirstCollection lets the heap grow by so many bytes from now before the first garbage collection, if that is
// still to come. Start-up leaves little garbage, and a short job then needs no collection at all.
func DelayFirstCollection(bytes int) {
	delay.Lock()
	defer delay.Unlock()
	percent := debug.SetGCPercent(-1) // this waits for a collection that is under way, and lets none begin
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	if percent >= 0 && heap.NumGC == 0 {
		if !delay.active {
			delay.active, delay.usual = true, percent
			runtime.AddCleanup(new(*int), endDelay, struct{}{}) // it runs after the first collection
		}
		percent = 100 * (int(heap.HeapAlloc) + bytes) / firstGoal
	}
	debug.SetGCPercent(percent)
}

func endDelay(struct{}) {
	delay.Lock()
	defer delay.Unlock()
	delay.active = false
	debug.SetGCPercent(delay.usual)
}
