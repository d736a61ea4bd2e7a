package tuning

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// scheduleAsBatch gives every thread the policy SCHED_BATCH, which new threads and processes inherit. A thread that
// wakes then waits its turn, where it would preempt a plugin and spoil its caches. Its share of the cores is the same.
// A policy that the user chose stays, and a failure costs only time.
func scheduleAsBatch() {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
			_ = unix.SchedSetAttr(id, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: attr.Nice}, 0)
		}
	}
}
